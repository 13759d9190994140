// Puts the page together: the overview, or one query and one of its runs. The address holds the selection.

const report = JSON.parse(document.getElementById('data').textContent);
const {queries} = report;
const hasOverview = queries.length > 1 && report.totals.length > 0;

function addressOf(query, run, operator) {
  const parts = {query: query?.title, run: query?.runs.length > 1 ? run?.label : undefined, operator};
  return `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value !== undefined))}`;
}

/** Shows what the address names, and as much of it as exists. */
function showAddress() {
  const named = new URLSearchParams(location.hash.slice(1));
  const query = queries.find(each => each.title === named.get('query')) ?? (hasOverview ? undefined : queries[0]);
  if (query) {
    const run = query.runs.find(each => each.label === named.get('run')) ?? query.runs.at(-1);
    showQuery(query, run, Number(named.get('operator') ?? NaN));
  } else {
    showOverview();
  }
}

function go(query, run) {
  history.pushState(null, '', addressOf(query, run));
  showAddress();
}

function drawPicker(query) {
  const options = hasOverview ? [undefined, ...queries] : queries;
  return queries.length > 1 && html('select', {
    id: 'query',
    'aria-label': 'Query',
    onchange: event => {
      go(options[event.target.selectedIndex]);
      document.getElementById('query').focus();
    },
  }, options.map(each => html('option', each === query ? {selected: ''} : {}, each?.title ?? 'All queries')));
}

function drawHeader(title, query, totals = []) {
  document.title = `${title} - Dovetail`;
  return html('header', {},
      html('div', {}, html('div', {class: 'brand'}, 'Dovetail cost profile'), html('h1', {}, title),
          html('p', {class: 'quiet setting'}, report.setting)),
      drawPicker(query),
      html('dl', {class: 'totals'}, totals.map(([name, value]) => html('div', {}, html('dt', {}, name), html('dd', {}, value)))));
}

/** Where the run was compared with others, its times are the comparison's. */
function totalsOf(run, standing) {
  return [
    standing ? [`median of ${plural(standing.timedRuns, 'run')}`, timeOf(standing)]
      : [run.runs > 1 ? `best of ${run.runs}` : 'one run', duration(run.runNanos)],
    ['planning', duration((standing ?? run).planNanos)],
    ['rows out', count(run.plan.rows)],
    ['rows probed', count(run.probed)],
    ['rows built', count(run.built)],
    ['filter checks', count(run.checked)],
    ['peak memory', run.memory],
  ];
}

function showOverview() {
  window.onresize = null;
  setChildren(document.getElementById('page'), drawHeader('All queries'), overviewView(report, query => {
    go(query);
    window.scrollTo(0, 0);
  }));
}

function showQuery(query, run, operatorId) {
  const page = document.getElementById('page');
  const standing = query.standings.find(each => each.label === run?.label);
  const comparison = query.standings.length > 0 && standingsView(query, standing, report.method, chosen => {
    go(query, chosen);
    document.querySelector('.comparison [aria-pressed="true"]').focus();
  });
  const notes = query.notes.map(note => html('p', {class: 'refused'}, note));
  const sql = html('details', {class: 'card', open: ''}, html('summary', {}, 'SQL'), html('pre', {tabindex: 0}, query.sql));
  if (!run) {
    setChildren(page, drawHeader(query.title, query), comparison, notes, sql);
    return;
  }
  const byId = indexPlan(run.plan);
  function show(id, focus) {
    timeline.show(byId.get(id));
    plan.show(byId.get(id), focus);
  }
  function select(id, focus = false) {
    history.replaceState(null, '', addressOf(query, run, id));
    show(id, focus);
    plan.revealAnswers();
  }
  const plan = planView(run, byId, select);
  const timeline = timelineView(run, byId, select);
  setChildren(page,
      drawHeader(standing ? `${query.title}: ${run.label}` : query.title, query, totalsOf(run, standing)),
      comparison,
      notes,
      standing && plotView(query, standing.filters),
      standing && html('p', {class: 'quiet'},
          'The rest is from one more run, with a clock on every operator. Its times show where this plan works, and do not rank the orders.'),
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
  show(byId.has(operatorId) ? operatorId : slowest.id, false);
}

window.addEventListener('popstate', showAddress);
showAddress();
