// How a join order was found: the graph, the dynamic programming table and greedy's steps.

const SUBSETS_AT_A_TIME = 60;
const GRAPH = {width: 460, height: 380, radiusX: 170, radiusY: 135};

const letterOf = relation => relation < 26 ? String.fromCharCode(65 + relation) : String(relation + 1);
const keyOf = set => set.toSorted((a, b) => a - b).join();
const setOf = join => [...join.left, ...join.right];

/** A set with a fixed place for each relation, coloured by the side of the join that it is on. */
function pips(search, set, join) {
  return html('span', {class: 'pips', role: 'img', 'aria-label': set.map(each => search.relations[each]).join(', ')},
      search.relations.map((name, relation) => {
        if (!set.includes(relation)) {
          return html('span', {class: 'pip'}, '·');
        }
        const side = !join ? 'member' : join.left.includes(relation) ? 'left' : 'right';
        return html('span', {class: `pip ${side}`, title: name}, letterOf(relation));
      }));
}

function describeJoin(search, join) {
  const side = set => set.length === 1 ? search.relations[set[0]] : `{${set.map(each => search.relations[each]).join(', ')}}`;
  return `${side(join.left)} ${!join.kind || join.kind === 'inner' ? '' : `${join.kind} `}join ${side(join.right)}`;
}

/** Relations on an ellipse. A condition on more than two of them fans out from a point between them. */
function graphView(search, onToggle) {
  const places = search.relations.map((_, relation) => {
    const angle = 2 * Math.PI * relation / search.relations.length - Math.PI / 2;
    return {x: GRAPH.width / 2 + GRAPH.radiusX * Math.cos(angle), y: GRAPH.height / 2 + GRAPH.radiusY * Math.sin(angle)};
  });
  const links = search.links.filter(link => setOf(link).length > 1).map(link => {
    const ends = setOf(link).map(relation => places[relation]);
    const mean = axis => ends.reduce((sum, end) => sum + end[axis], 0) / ends.length;
    const special = link.kind !== 'inner';
    return {link, element: svg('g', {},
        svg('title', {}, link.condition),
        svg('path', {class: special ? 'link special' : 'link', d: ends.map(end => `M${mean('x')},${mean('y')} L${end.x},${end.y}`).join(' ')}),
        special && svg('text', {class: 'side', x: mean('x'), y: mean('y'), 'text-anchor': 'middle'}, link.kind),
        svg('text', {class: 'cross', x: mean('x'), y: mean('y') + 22, 'text-anchor': 'middle'}, '✕ refused'))};
  });
  const radius = search.relations.length > 16 ? 12 : 18;
  const short = shortener(search.relations, 18);
  const inside = (x, caption) => Math.max(5 * caption.length, Math.min(x, GRAPH.width - 5 * caption.length));
  const nodes = search.relations.map((name, relation) => {
    const {x, y} = places[relation];
    const toggle = () => node.setAttribute('aria-pressed', onToggle(relation));
    const node = svg('g', {
      class: 'relation', role: 'button', tabindex: 0, 'aria-pressed': false, 'aria-label': `Only sets with ${name}`,
      onclick: toggle,
      onkeydown: event => {
        if (event.key === 'Enter' || event.key === ' ') {
          event.preventDefault();
          toggle();
        }
      },
    },
    svg('title', {}, name),
    svg('circle', {cx: x, cy: y, r: radius}),
    svg('text', {class: 'letter', x, y: y + 5.5}, letterOf(relation)),
    svg('text', {class: 'caption', x: inside(x, short(name)), y: y < GRAPH.height / 2 - 1 ? y - radius - 7 : y + radius + 18}, short(name)));
    return node;
  });

  /** Colours a join's two sides, and lights its conditions unless a refused one is to be marked. */
  function show(join) {
    nodes.forEach((node, relation) => {
      node.classList.toggle('left', join.left.includes(relation));
      node.classList.toggle('right', join.right.includes(relation));
    });
    links.forEach(({link, element}) => {
      element.classList.toggle('barred', link === search.links[join.link]);
      element.querySelector('path').classList.toggle('lit', join.link === undefined && connects(link, join));
    });
  }
  const element = svg('svg', {class: 'graph', viewBox: `0 0 ${GRAPH.width} ${GRAPH.height}`, role: 'group', 'aria-label': 'Join graph'},
      links.map(each => each.element), nodes);
  return {element, show};
}

/** Whether this join is the first that has all the relations of the link. */
function connects(link, join) {
  const within = set => setOf(link).every(relation => set.includes(relation));
  return within(setOf(join)) && !within(join.left) && !within(join.right);
}

/** A table of up to 4,083 sets stays usable by showing few at a time, and by narrowing them down. */
function tableView(search, onSelect, onNone) {
  const best = new Set(search.best.map(join => keyOf(setOf(join))));
  const sorted = search.table.toSorted((a, b) =>
    a.set.length - b.set.length || (a.winner?.cost ?? Number.MAX_VALUE) - (b.winner?.cost ?? Number.MAX_VALUE));
  const views = [
    ['All', () => true],
    ['Best plan', subset => best.has(keyOf(subset.set))],
    ['Refused', subset => subset.refusedCount > 0],
  ];
  const sizes = [...new Set(sorted.map(subset => subset.set.length))];
  const state = {view: sorted.length > SUBSETS_AT_A_TIME ? 1 : 0, size: 0, required: new Set(), shown: SUBSETS_AT_A_TIME};
  const body = html('tbody');
  const rows = new Map();
  const status = html('div', {class: 'bar quiet', 'aria-live': 'polite'});

  function drawRow(subset, index) {
    const {winner} = subset;
    const isBest = best.has(keyOf(subset.set));
    const choose = reveal => onSelect(subset, {reveal, refusedFirst: views[state.view][0] === 'Refused'});
    const row = html('tr', {
      class: isBest ? 'subset best' : 'subset',
      onclick: () => choose(true),
      onfocus: () => choose(false),
      onkeydown: event => {
        const step = {ArrowUp: -1, ArrowDown: 1}[event.key];
        if (step) {
          event.preventDefault();
          body.querySelectorAll('.subset')[index + step]?.focus();
        }
      },
    },
    html('td', {class: 'pips'}, pips(search, subset.set, winner), isBest && ' ★'),
    html('td', {class: 'number'}, winner ? count(winner.rows) : ''),
    html('td', {class: 'number'}, winner ? count(winner.cost) : 'no plan'),
    html('td', {class: 'number'}, count(subset.legal)),
    html('td', {class: 'number refused'}, subset.refusedCount ? count(subset.refusedCount) : ''));
    rows.set(subset, {row, choose});
    return row;
  }

  /** Marks a set's row, or none. Tab stops at the marked row, or else at the first. */
  function mark(subset) {
    state.current = subset;
    [...rows].forEach(([each, {row}], index) => {
      row.classList.toggle('current', each === subset);
      row.tabIndex = (rows.has(subset) ? each === subset : index === 0) ? 0 : -1;
    });
  }

  function draw(change) {
    Object.assign(state, {shown: SUBSETS_AT_A_TIME}, change);
    const matching = sorted.filter(subset => views[state.view][1](subset)
        && (state.size === 0 || subset.set.length === state.size)
        && [...state.required].every(relation => subset.set.includes(relation)));
    const shown = matching.slice(0, state.shown);
    rows.clear();
    setChildren(body, shown.map((subset, index) => [
      subset.set.length !== shown[index - 1]?.set.length
          && html('tr', {}, html('th', {colspan: 5}, `${subset.set.length} relations`)),
      drawRow(subset, index),
    ]));
    const names = [...state.required].map(relation => search.relations[relation]).join(', ');
    const more = () => {
      draw({shown: state.shown + SUBSETS_AT_A_TIME});
      body.querySelectorAll('.subset')[shown.length].focus();
    };
    setChildren(status,
        html('span', {}, `${count(shown.length)} shown of ${count(matching.length)} that match`,
            names && ` and hold ${names}`, `; the table has ${plural(sorted.length, 'set')}. ★ is in the cheapest plan.`),
        shown.length < matching.length && html('button', {class: 'choice more', onclick: more}, 'Show more'));
    // The graph must not go on showing a set that the table no longer lists.
    const selected = rows.get(state.current) ?? rows.get(state.current === undefined ? shown.at(-1) : shown[0]);
    if (selected) {
      selected.choose(false);
    } else {
      onNone();
    }
  }

  const element = [
    html('div', {class: 'bar'},
        choices('Show', views.map(view => view[0]), state.view, view => draw({view})),
        choices('Size', ['Any', ...sizes.map(String)], 0, index => draw({size: sizes[index - 1] ?? 0}))),
    html('div', {class: 'subsets scrolls'}, html('table', {},
        html('thead', {}, html('tr', {}, html('th', {}, 'Set, coloured by its winning split'),
            ['Rows', 'Cost', 'Legal splits', 'Refused'].map(title => html('th', {class: 'number'}, title)))),
        body)),
    status,
  ];
  function toggle(relation) {
    if (!state.required.delete(relation)) {
      state.required.add(relation);
    }
    draw({});
    return state.required.has(relation);
  }
  return {element, toggle, mark, draw};
}

/**
 * Greedy's first step that the cheapest plan lacks. Both its inputs are still in that plan, so
 * `instead` has the joins that take them there.
 */
function departureOf(search) {
  const best = new Set(search.best.map(join => keyOf(setOf(join))));
  const step = best.size > 0 && search.greedy.find(each => !best.has(keyOf(setOf(each))));
  const takes = (join, input) => [join.left, join.right].some(side => keyOf(side) === keyOf(input));
  return step && {step, instead: search.best.filter(join => takes(join, step.left) || takes(join, step.right))};
}

/** Greedy's steps, and `mark(step)`. */
function greedyView(search, onSelect) {
  const departure = departureOf(search);
  const departsAt = departure ? search.greedy.indexOf(departure.step) : Infinity;
  const buttons = search.greedy.map((step, index) => html('button', {class: 'step', onclick: () => onSelect(step, index)},
      html('span', {}, html('span', {class: 'ordinal'}, String(index + 1)),
          search.table.length ? pips(search, setOf(step), step) : describeJoin(search, step)),
      html('span', {}, `${plural(step.rows, 'row')}, cost ${count(step.cost)}`),
      search.best.length > 0 && index < departsAt && html('span', {class: 'optimal'}, 'DPsub makes this join too'),
      index === departsAt && [
        html('span', {class: 'refused departure'}, 'Here greedy departs. DPsub instead makes:'),
        departure.instead.map(join => html('span', {class: 'instead'}, `${describeJoin(search, join)}, ${plural(join.rows, 'row')}`)),
      ]));
  const [ours, least] = [search.greedy, search.best].map(joins => joins.at(-1)?.cost);
  return {
    element: [
      html('ol', {class: 'steps'}, buttons.map(button => html('li', {}, button))),
      departure && html('p', {class: 'quiet'},
          ours > least ? `Greedy's plan costs ${percent(ours - least, least || 1)} more than DPsub's.` : "Greedy's plan costs no more than DPsub's."),
    ],
    mark: step => buttons.forEach((button, index) => button.setAttribute('aria-pressed', search.greedy[index] === step)),
  };
}

function drawReason(reason) {
  return [html('span', {class: 'consequence'}, reason.consequence), html('details', {class: 'quiet'}, html('summary', {}, 'The rule'), reason.rule)];
}

/** The table, the steps, the graph and the text beneath it all show one selection. */
function drawSearch(search) {
  const heading = html('p', {class: 'selection'});
  const detail = html('div', {class: 'detail'});
  const graph = graphView(search, relation => table.toggle(relation));
  const figure = html('div', {class: 'figure', 'aria-live': 'polite'}, graph.element, heading);
  const nameOf = join => describeJoin(search, {kind: search.links[join.link]?.kind, ...join});

  function showJoin(title, join) {
    graph.show(join);
    setChildren(heading, html('b', {class: join.link === undefined ? '' : 'refused'}, `${title}: `), nameOf(join));
    const links = join.link === undefined ? search.links.filter(link => connects(link, join)) : [search.links[join.link]];
    setChildren(detail, links.map(link => html('code', {}, link.condition)),
        join.link !== undefined && html('div', {}, drawReason(search.reasons[join.reason])));
  }

  function showSubset(subset, {reveal, refusedFirst}) {
    const splits = [subset.winner, ...subset.refused].filter(Boolean);
    const titleOf = split => split === subset.winner ? 'Winner' : 'Refused';
    const unlisted = subset.refusedCount - subset.refused.length;
    const showSplit = index => showJoin(titleOf(splits[index]), splits[index]);
    const first = refusedFirst && subset.winner ? 1 : 0;
    table.mark(subset);
    greedy.mark(null);
    showSplit(first);
    setChildren(others,
        splits.length > 1 && choices('Splits', splits.map(split => `${titleOf(split)}: ${nameOf(split)}`), first, showSplit),
        unlisted > 0 && html('p', {class: 'quiet'}, `And ${plural(unlisted, 'more refused split')}.`));
    if (reveal) {
      figure.scrollIntoView({block: 'nearest'});
    }
  }

  function showStep(step, index) {
    table.mark(null);
    greedy.mark(step);
    showJoin(`Greedy's step ${index + 1}`, step);
    setChildren(others);
    figure.scrollIntoView({block: 'nearest'});
  }

  function showNothing() {
    greedy.mark(null);
    graph.show({left: [], right: []});
    [heading, detail, others].forEach(part => setChildren(part));
  }

  const others = html('div', {class: 'detail splits'});
  const table = tableView(search, showSubset, showNothing);
  const greedy = greedyView(search, showStep);
  table.draw({});

  return [
    html('p', {}, `Chosen by ${search.algorithm} from ${plural(search.considered, 'plan')}, at a cost of ${count(search.cost)}: `,
        html('code', {}, search.order)),
    html('div', {class: 'search'},
        html('div', {}, html('h3', {}, 'Join graph'),
            html('p', {class: 'quiet'}, 'Select relations to see only the sets that hold them.'), figure, detail, others),
        html('div', {}, html('h3', {}, 'Dynamic programming: the cheapest plan for every set'),
            search.table.length ? table.element : html('p', {}, `The table is drawn for up to ${search.mostTabulated} relations.`)),
        html('div', {}, html('h3', {}, 'Greedy: one step at a time'), greedy.element)),
    search.reasons.length > 0 && html('details', {},
        html('summary', {}, `Why reorderings were refused: ${plural(search.reasons.length, 'rule')}`),
        html('ul', {}, search.reasons.map(reason => html('li', {}, drawReason(reason))))),
  ];
}

function joinOrderView(run) {
  if (run.searches.length === 0) {
    return false;
  }
  const content = html('div', {}, drawSearch(run.searches[0]));
  return html('section', {class: 'card joins'},
      html('div', {class: 'bar'}, html('h2', {}, 'Join order'),
          run.orderChanged && html('span', {class: 'quiet'}, 'As first planned. The plan above has the new order that ran.'),
          run.searches.length > 1 && choices('Graph',
              run.searches.map(search => `${search.relations[0]} + ${search.relations.length - 1}`), 0,
              index => setChildren(content, drawSearch(run.searches[index])))),
      content);
}
