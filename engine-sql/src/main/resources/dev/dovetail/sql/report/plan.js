// The plan as a tree, and the five answers of the selected operator.

const BOX = {width: 244, line: 19, padding: 13, gapX: 56, gapY: 20, forkY: 42, margin: 14};
const FAR_APART = 130;
const LEAN = 0.3;
const WIDEST_EDGE = 26;
const SMALLEST_FIT = 0.62;
const NOTABLE_ERROR = 4;

/** The operators by id, each given its `parent`. */
function indexPlan(operator, parent = null, byId = new Map()) {
  operator.parent = parent;
  byId.set(operator.id, operator);
  operator.children.forEach(child => indexPlan(child, operator, byId));
  return byId;
}

function titleOf(operator) {
  return operator.table ? `Scan ${operator.table}` : operator.name;
}

/** What the title has not said already. */
function subtitleOf(operator) {
  if (operator.table) {
    const where = operator.detail.indexOf(' where ');
    return where < 0 ? '' : operator.detail.slice(where + ' where '.length);
  }
  return operator.detail.replace(/^inner on /, '');
}

/**
 * Places a subtree with its root at (0, 0), and returns its operators. Each input is pushed right
 * until it clears those before it, so a deep input can tuck in beneath a shallow one.
 */
function layOut(operator) {
  const lines = 2 + (subtitleOf(operator) ? 1 : 0) + operator.filters.length;
  Object.assign(operator, {x: 0, y: 0, height: lines * BOX.line + BOX.padding});
  const drop = operator.height + (operator.children.length > 1 ? BOX.forkY : BOX.gapY);
  const below = [];
  for (const child of operator.children) {
    const subtree = layOut(child);
    let shift = 0;
    for (const placed of below) {
      for (const next of subtree) {
        const top = next.y + drop;
        if (top < placed.y + placed.height + BOX.gapY && placed.y < top + next.height + BOX.gapY) {
          shift = Math.max(shift, placed.x + BOX.width + BOX.gapX - next.x);
        }
      }
    }
    subtree.forEach(each => Object.assign(each, {x: each.x + shift, y: each.y + drop}));
    below.push(...subtree);
  }
  // Leaning towards the input that goes on keeps a long chain of joins narrow.
  const [first, last] = [operator.children[0], operator.children.at(-1)];
  const lean = first ? 0.5 + LEAN * (Math.sign(last.children.length) - Math.sign(first.children.length)) : 0;
  const middle = (last?.x ?? 0) * lean;
  below.forEach(each => each.x -= middle);
  return [operator, ...below];
}

/** An edge's width goes with the square root of its rows, so that small flows stay visible. */
function drawEdge(child, mostRows) {
  const parent = child.parent;
  const place = parent.children.indexOf(child);
  const fromX = child.x + BOX.width / 2;
  const toX = parent.x + BOX.width * (place + 1) / (parent.children.length + 1);
  const toY = parent.y + parent.height;
  const middle = (child.y + toY) / 2;
  const width = 1.5 + WIDEST_EDGE * Math.sqrt(child.rows / mostRows);
  return [
    svg('path', {
      class: child.rows ? 'edge' : 'edge empty',
      'stroke-width': width,
      d: `M${fromX},${child.y + 8} C${fromX},${middle} ${toX},${middle} ${toX},${toY - 8}`,
    }),
    parent.isJoin && svg('text', {
      class: 'side',
      x: fromX + (place ? 1 : -1) * (width / 2 + 6),
      y: child.y - 7,
      'text-anchor': place ? 'start' : 'end',
    }, place ? 'build' : 'probe'),
  ];
}

/**
 * From a source to the scan's line for that filter. Boxes side by side are joined across the gap.
 * An arrow back up the plan swings round the right of the boxes between its ends.
 */
function drawArrow(source, scan, index, operators) {
  const fromY = source.y + Math.min(source.height / 2, 24);
  const toY = scan.y + scan.height - BOX.padding / 2 - (scan.filters.length - index - 0.4) * BOX.line;
  const apart = Math.abs(source.x - scan.x) > BOX.width + BOX.gapY;
  const side = !apart || source.x >= scan.x ? 1 : -1;
  const edgeOf = (box, direction) => box.x + (direction > 0 ? BOX.width : 0);
  const fromX = edgeOf(source, apart ? -side : 1);
  const toX = edgeOf(scan, side) + side * 2;
  let bend = (fromX + toX) / 2;
  if (!apart) {
    const between = operators.filter(box => box.x < Math.max(fromX, toX)
        && box.y < Math.max(fromY, toY) && box.y + box.height > Math.min(fromY, toY));
    bend = Math.max(...between.map(box => box.x + BOX.width), toX) + BOX.gapX;
  }
  return svg('path', {
    class: Math.abs(fromY - toY) > FAR_APART ? 'arrow far' : 'arrow',
    'marker-start': 'url(#origin)',
    'marker-end': 'url(#arrowhead)',
    d: `M${fromX},${fromY} C${bend},${fromY} ${bend},${toY} ${toX},${toY}`,
  });
}

function drawOperator(operator, run, select) {
  const line = (...parts) => html('span', {class: 'line'}, parts);
  const subtitle = subtitleOf(operator);
  const missed = operator.error >= NOTABLE_ERROR;
  const slow = operator.nanos * 10 >= run.operatorNanos && operator.nanos > 0;
  const first = operator.children[0];
  const sibling = step => operator.parent?.children[operator.parent.children.indexOf(operator) + step];
  return html('button', {
    class: 'operator',
    style: `left:${operator.x}px; top:${operator.y}px; width:${BOX.width}px; height:${operator.height}px`,
    title: `${operator.name} ${operator.detail}`,
    onclick: () => select(operator.id),
    onkeydown: event => {
      const moves = {ArrowUp: operator.parent, ArrowDown: first, ArrowLeft: sibling(-1), ArrowRight: sibling(1)};
      if (event.key in moves) {
        event.preventDefault();
        select((moves[event.key] ?? operator).id, true);
      }
    },
  },
  line(html('span', {class: 'name'}, titleOf(operator)),
      html('span', {class: slow ? 'share' : 'dim'}, duration(operator.nanos))),
  subtitle !== '' && line(html('span', {class: 'dim'}, subtitle)),
  line(html('span', {},
      html('b', {}, count(operator.rows), operator.coverage === 'filtered' && '*'),
      html('span', {class: missed ? 'missed' : 'dim'}, ` est. ${count(operator.estimate)}${missed ? ' !' : ''}`)),
  html('span', {class: 'dim'}, operator.memory)),
  operator.filters.map(filter => line(
      html('span', {class: 'filtered'}, `in ${filter.source}`),
      html('span', {class: 'filtered'}, filter.tested ? `keeps ${percent(filter.kept, filter.tested)}` : 'unused'))),
  html('span', {class: 'time', style: `width:${100 * operator.nanos / Math.max(1, run.operatorNanos)}%`}));
}

function drawAnswers(operator, run) {
  let ordinal = 0;
  return [
    html('h2', {}, titleOf(operator)),
    html('code', {}, operator.detail),
    html('p', {class: 'quiet'},
        `${duration(operator.nanos)} over all threads, ${percent(operator.nanos, run.operatorNanos)} of the query`),
    html('dl', {},
        operator.answers.map(answer => [
          answer.question === 'Blocking'
            ? html('dt', {class: 'part'}, answer.question)
            : html('dt', {}, html('span', {class: 'ordinal'}, String(++ordinal)), answer.question),
          html('dd', {}, answer.declared),
          answer.measured !== '' && html('dd', {class: 'measured'}, answer.measured),
        ]),
        operator.filters.length > 0 && html('dt', {}, 'Join filters'),
        operator.filters.map(filter => html('dd', {class: 'measured filter'},
            `${filter.target} in ${filter.source}: ${filter.kind} of ${filter.size}, `,
            `kept ${count(filter.kept)} of ${plural(filter.tested, 'row')}.`))),
  ];
}

/** The section, and `show(operator, focus)`, which marks an operator as selected. */
function planView(run, byId, select) {
  const operators = layOut(run.plan);
  const left = Math.min(...operators.map(each => each.x));
  const sideMargin = operators.some(each => each.filters.length) ? 56 : BOX.margin;
  operators.forEach(each => Object.assign(each, {x: each.x - left + sideMargin, y: each.y + BOX.margin}));
  const width = Math.max(...operators.map(each => each.x)) + BOX.width + sideMargin;
  const height = Math.max(...operators.map(each => each.y + each.height)) + BOX.margin;
  const mostRows = Math.max(1, ...operators.map(each => each.rows));

  const boxes = new Map(operators.map(each => [each, drawOperator(each, run, select)]));
  const arrows = operators.flatMap(scan => scan.filters.map((filter, index) => {
    const source = byId.get(filter.from);
    return {source, scan, path: drawArrow(source, scan, index, operators)};
  }));
  const arrowhead = svg('marker',
      {id: 'arrowhead', viewBox: '0 0 10 10', refX: 9, refY: 5, markerWidth: 13, markerHeight: 13,
        markerUnits: 'userSpaceOnUse', orient: 'auto'},
      svg('path', {d: 'M0,0 L10,5 L0,10 z', fill: 'var(--filter)'}));
  const origin = svg('marker',
      {id: 'origin', refX: 6, refY: 6, markerWidth: 12, markerHeight: 12, markerUnits: 'userSpaceOnUse'},
      svg('circle', {cx: 6, cy: 6, r: 5.5, fill: 'var(--filter)'}));
  const behind = svg('g');
  const inFront = svg('svg', {width, height, 'aria-hidden': true});
  const canvas = html('div', {class: 'canvas', style: `width:${width}px; height:${height}px`},
      svg('svg', {width, height, 'aria-hidden': true}, svg('defs', {}, arrowhead, origin),
          operators.slice(1).map(each => drawEdge(each, mostRows)), behind),
      [...boxes.values()], inFront);

  const viewport = html('div', {class: 'scrolls'}, canvas);
  let zoom = null;
  const resize = () => {
    canvas.style.zoom = zoom ?? Math.max(SMALLEST_FIT, Math.min(1, (viewport.clientWidth - 2) / width));
  };
  const zoomButton = (label, description, factor) => html('button', {
    class: 'choice',
    'aria-label': description,
    onclick: () => {
      zoom = factor && Math.min(3, Math.max(0.2, canvas.style.zoom * factor));
      resize();
    },
  }, label);

  const answers = html('aside', {class: 'card answers', 'aria-live': 'polite', 'aria-label': 'The five answers'});
  const key = (kind, text) => html('span', {}, html('span', {class: `key ${kind}`}), text);
  const element = html('section', {class: 'plan'},
      html('div', {class: 'card'},
          html('div', {class: 'bar'}, html('h2', {}, 'Plan'),
              html('span', {class: 'quiet'}, 'Rows flow upward. Select an operator, or walk the tree with the arrow keys.'),
              html('div', {class: 'choices push'},
                  zoomButton('−', 'Zoom out', 0.8), zoomButton('Fit', 'Fit the plan', null), zoomButton('+', 'Zoom in', 1.25))),
          viewport,
          html('p', {class: 'legend quiet'}, key('rows', 'rows'), key('filter', 'join filter'), key('time', 'share of the time'),
              html('span', {}, '* after join filters, which estimates leave out'),
              html('span', {}, `! estimate off by ${NOTABLE_ERROR}× or more`))),
      answers);

  function show(operator, focus) {
    for (const [each, box] of boxes) {
      box.setAttribute('aria-pressed', each === operator);
      box.tabIndex = each === operator ? 0 : -1;
    }
    for (const {source, scan, path} of arrows) {
      const lit = path.classList.toggle('lit', source === operator || scan === operator);
      (lit ? inFront : behind).append(path);
    }
    setChildren(answers, drawAnswers(operator, run));
    if (focus) {
      boxes.get(operator).focus();
    }
  }
  return {element, show, resize};
}
