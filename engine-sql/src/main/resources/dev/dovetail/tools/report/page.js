// Puts the page together for one query and one of its runs.

const queries = JSON.parse(document.getElementById('data').textContent);

function drawPicker(query) {
  return queries.length > 1 && html('select', {
    id: 'query',
    'aria-label': 'Query',
    onchange: event => {
      showPage(queries[event.target.selectedIndex]);
      document.getElementById('query').focus();
    },
  }, queries.map(each => html('option', each === query ? {selected: ''} : {}, each.title)));
}

function drawHeader(query, run) {
  const totals = [
    [`${run.runs > 1 ? `best of ${run.runs}` : 'one run'}, ${plural(run.threads, 'thread')}`, duration(run.runNanos)],
    ['planning', duration(run.planNanos)],
    ['rows out', count(run.plan.rows)],
    ['rows probed', count(run.probed)],
    ['rows built', count(run.built)],
    ['filter checks', count(run.checked)],
    ['peak memory', run.memory],
  ];
  return html('header', {},
      html('div', {}, html('div', {class: 'brand'}, 'Dovetail cost profile'),
          html('h1', {}, query.title, run.label !== query.title && `: ${run.label}`)),
      drawPicker(query),
      html('dl', {class: 'totals'}, totals.map(([name, value]) => html('div', {}, html('dt', {}, name), html('dd', {}, value)))));
}

/** The runs side by side, each figure with a bar that compares it with the largest. */
function drawComparison(query, current) {
  const columns = [
    ['Estimated cost', run => run.searches.reduce((sum, search) => sum + search.cost, 0), count],
    ['Rows probed', run => run.probed, count],
    ['Rows built', run => run.built, count],
    ['Largest join', run => run.largestJoin, count],
    ['Planning', run => run.planNanos, duration],
    ['Run', run => run.runNanos, duration],
  ];
  const drawRow = run => html('tr', {class: run === current ? 'current' : ''},
      html('td', {}, html('button', {
        class: 'choice',
        'aria-pressed': run === current,
        onclick: () => {
          showPage(query, run);
          document.querySelector('.comparison [aria-pressed="true"]').focus();
        },
      }, run.label)),
      html('td', {}, html('code', {}, run.searches[0]?.order ?? '')),
      columns.map(([, value, format]) => html('td', {class: 'number'}, format(value(run)),
          html('div', {class: 'meter', style: `width:${100 * value(run) / Math.max(1, ...query.runs.map(value))}%`}))));
  return html('section', {class: 'card comparison scrolls'}, html('table', {},
      html('thead', {}, html('tr', {}, html('th', {}, 'Show'), html('th', {}, 'Order'),
          columns.map(([title]) => html('th', {class: 'number'}, title)))),
      html('tbody', {}, query.runs.map(drawRow))));
}

function showPage(query, run = query.runs.at(-1)) {
  const page = document.getElementById('page');
  const notes = query.notes.map(note => html('p', {class: 'quiet'}, note));
  const sql = html('details', {class: 'card', open: ''}, html('summary', {}, 'SQL'), html('pre', {tabindex: 0}, query.sql));
  document.title = `${query.title} - Dovetail`;
  if (!run) {
    setChildren(page, html('header', {}, html('h1', {}, query.title), drawPicker(query)), notes, sql);
    return;
  }
  const byId = indexPlan(run.plan);
  function select(id, focus = false) {
    timeline.show(byId.get(id));
    plan.show(byId.get(id), focus);
  }
  const plan = planView(run, byId, select);
  const timeline = timelineView(run, byId, select);
  setChildren(page,
      drawHeader(query, run),
      query.runs.length > 1 && drawComparison(query, run),
      notes,
      html('section', {class: 'findings', 'aria-label': 'Findings'}, run.findings.map(finding =>
        html('button', {class: 'card finding', onclick: () => select(finding.operator, true)},
            html('b', {}, finding.topic), finding.text))),
      plan.element,
      timeline.element,
      joinOrderView(run),
      sql);
  window.onresize = plan.resize;
  plan.resize();

  // A join has the most to say, so the page opens on the slowest one.
  const slowest = [...byId.values()].sort((a, b) => b.isJoin - a.isJoin || b.nanos - a.nanos)[0];
  select(slowest.id);
}

showPage(queries[0]);
