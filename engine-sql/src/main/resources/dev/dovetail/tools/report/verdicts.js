// What `compare` found. Times and verdicts come as text, so that they read as they do in the terminal.

const timeOf = standing => standing.timedRuns > 0 ? `${standing.time} ms` : standing.time;

function verdictCell(standing) {
  const tone = {faster: 'optimal', slower: 'refused'}[standing.kind] ?? 'quiet';
  return html('td', {class: `verdict ${tone}`}, standing.isBaseline ? '' : standing.verdict);
}

/** A row for each query, with one challenger against greedy under each setting of the filters. */
function overviewView(report, onChoose) {
  const first = report.queries[0].standings;
  const names = [...new Set(first.filter(each => !each.isBaseline).map(each => each.name))];
  const filters = [...new Set(first.map(each => each.filters))];
  const table = html('table');

  function draw(name) {
    const cells = (query, setting) => {
      const group = query.standings.filter(each => each.filters === setting);
      const challenger = group.find(each => each.name === name);
      return [
        [group.find(each => each.isBaseline), challenger].map(each => html('td', {class: 'number'}, each.time)),
        verdictCell(challenger),
      ];
    };
    setChildren(table,
        html('thead', {}, html('tr', {}, html('th', {}, 'Query'), filters.map(setting => [
          ['greedy', name].map(title => html('th', {class: 'number'}, title)),
          html('th', {}, `Faster, with filters ${setting}`),
        ]))),
        html('tbody', {}, report.queries.map(query => html('tr', {},
            html('td', {}, html('button', {class: 'choice', onclick: () => onChoose(query)}, query.title),
                query.notes.map(note => html('div', {class: 'refused'}, note))),
            filters.map(setting => cells(query, setting))))));
  }
  const chosen = Math.max(0, names.indexOf('dpsub'));
  draw(names[chosen]);
  return html('section', {class: 'card overview'},
      html('div', {class: 'bar'}, choices('Against greedy', names, chosen, index => draw(names[index])),
          html('span', {class: 'quiet'}, report.method)),
      html('div', {class: 'scrolls'}, table),
      html('h3', {}, 'Totals against greedy'),
      html('ul', {}, report.totals.map(total => html('li', {}, total))));
}

/** One query's contenders, each figure with a bar that compares it with the largest. */
function standingsView(query, current, method, onChoose) {
  const figure = (standing, field, text) => html('td', {class: 'number'}, standing[field] !== undefined && [
    text(standing),
    html('div', {
      class: 'meter',
      style: `width:${100 * standing[field] / Math.max(1, ...query.standings.map(each => each[field] ?? 0))}%`,
    }),
  ]);
  const drawRow = standing => html('tr', {class: standing === current ? 'current' : ''},
      html('td', {}, query.runs.some(run => run.label === standing.label)
        ? html('button', {class: 'choice', 'aria-pressed': standing === current, onclick: () => onChoose(standing)}, standing.label)
        : html('span', {class: 'quiet'}, standing.label)),
      figure(standing, 'nanos', timeOf),
      verdictCell(standing),
      figure(standing, 'cost', each => count(each.cost)),
      figure(standing, 'joinRows', each => count(each.joinRows)),
      figure(standing, 'planNanos', each => duration(each.planNanos)),
      html('td', {class: 'order'}, html('code', {}, standing.order)));
  return html('section', {class: 'card comparison'},
      html('div', {class: 'scrolls'}, html('table', {},
          html('thead', {}, html('tr', {}, html('th', {}, 'Show'), html('th', {class: 'number'}, 'Run'),
              html('th', {}, 'Faster: this or greedy'),
              ['Estimated cost', 'Join rows', 'Planning'].map(title => html('th', {class: 'number'}, title)),
              html('th', {}, 'Order'))),
          html('tbody', {}, query.standings.map(drawRow)))),
      html('p', {class: 'quiet'}, method));
}
