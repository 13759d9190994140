// The plan as a tree, and the five answers of the selected operator.

const FAR_APART = 130;
const WIDEST_EDGE = 26;
const READABLE_ZOOM = {least: 0.9, most: 1.25};
const MANY_ARROWS = 16;
const NOTABLE_ERROR = 4;
const LONGEST = {title: 22, besideTime: 15, source: 19};

/** The operators by id, each given its `parent`. */
function indexPlan(operator, parent = null, byId = new Map()) {
  operator.parent = parent;
  byId.set(operator.id, operator);
  operator.children.forEach(child => indexPlan(child, operator, byId));
  return byId;
}

/** What the title has not said already. */
function subtitleOf(operator) {
  return `${operator.name} ${operator.detail}`.slice(operator.title.length).replace(/^ (where |inner on )?/, '');
}

/** An operator's inputs from left to right, as they are drawn. */
function inputsOf(operator) {
  return operator.children.toSorted((a, b) => a.x - b.x || a.y - b.y);
}

/** An edge's width goes with the square root of its rows, so that small flows stay visible. */
function drawEdge(child, mostRows) {
  const parent = child.parent;
  const inputs = inputsOf(parent);
  const place = inputs.indexOf(child);
  const toX = parent.x + BOX.width * (place + 1) / (inputs.length + 1);
  const fromX = child.x === parent.x ? toX : child.x + BOX.width / 2;
  const toY = parent.y + parent.height;
  const middle = (child.y + toY) / 2;
  // An input that stands beneath another goes up the gap between the columns.
  const gap = child.x - BOX.gapX / 2;
  const course = inputs[place - 1]?.x === child.x
    ? `M${child.x + 8},${child.y + 24} Q${gap},${child.y + 24} ${gap},${child.y} V${toY + 16} Q${gap},${toY - 16} ${gap - BOX.gapX},${toY - 16}`
    : `M${fromX},${child.y + 8} C${fromX},${middle} ${toX},${middle} ${toX},${toY - 8}`;
  const width = 1.5 + WIDEST_EDGE * Math.sqrt(child.rows / mostRows);
  return [
    svg('path', {
      class: child.rows ? 'edge' : 'edge empty',
      'stroke-width': width,
      d: course,
    }),
    parent.isJoin && svg('text', {
      class: 'side',
      x: fromX + (place ? 1 : -1) * (width / 2 + 6),
      y: child.y - 7,
      'text-anchor': place ? 'start' : 'end',
    }, child === parent.children[0] ? 'probe' : 'build'),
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

function drawOperator(operator, run, select, short) {
  const line = (...parts) => html('span', {class: 'line'}, parts);
  const subtitle = subtitleOf(operator);
  const missed = operator.error >= NOTABLE_ERROR;
  const slow = operator.nanos * 10 >= run.operatorNanos && operator.nanos > 0;
  const time = html('span', {class: slow ? 'share' : 'dim'}, duration(operator.nanos));
  // A scan with a long name needs its whole line. It holds little memory, so its time takes that place.
  const long = operator.table !== '' && operator.title.length > LONGEST.besideTime;
  const sibling = step => {
    const inputs = operator.parent ? inputsOf(operator.parent) : [];
    return inputs[inputs.indexOf(operator) + step];
  };
  return html('button', {
    class: 'operator',
    style: `width:${BOX.width}px; height:${operator.height}px`,
    title: `${operator.name} ${operator.detail}`,
    onclick: () => select(operator.id),
    onkeydown: event => {
      const moves = {ArrowUp: operator.parent, ArrowDown: inputsOf(operator)[0], ArrowLeft: sibling(-1), ArrowRight: sibling(1)};
      if (event.key in moves) {
        event.preventDefault();
        select((moves[event.key] ?? operator).id, true);
      }
    },
  },
  line(html('span', {class: 'name'}, short.title(operator.title)), !long && time),
  subtitle !== '' && line(html('span', {class: 'dim'}, subtitle)),
  line(html('span', {},
      html('b', {}, count(operator.rows), operator.coverage === 'filtered' && '*'),
      html('span', {class: missed ? 'missed' : 'dim'}, ` est. ${count(operator.estimate)}${missed ? ' !' : ''}`)),
  long ? time : html('span', {class: 'dim'}, operator.memory)),
  operator.filters.map(filter => line(
      html('span', {class: 'filtered'}, `← ${short.source(filter.source)}`),
      html('span', {class: 'filtered'}, filter.tested ? `${filter.removed ? '−' : ''}${count(filter.removed)}` : 'unused'))),
  html('span', {class: 'time', style: `width:${100 * operator.nanos / Math.max(1, run.operatorNanos)}%`}));
}

function drawAnswers(operator, run) {
  let ordinal = 0;
  return [
    html('h2', {}, operator.title),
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
        operator.filters.length > 0 && html('dt', {}, 'Join filters, in the order they ran'),
        operator.filters.map(filter => html('dd', {class: 'measured filter'},
            `${filter.target} in ${filter.source}: ${filter.kind} of ${filter.size}, `,
            `removed ${count(filter.removed)} of ${plural(filter.tested, 'row')}`,
            filter.untested > 0 ? `, and let ${count(filter.untested)} pass untested.` : '.'))),
  ];
}

/** The section. `show(operator, focus)` marks an operator as selected, and `revealAnswers()` scrolls to its heading. */
function planView(run, byId, select) {
  const operators = [...byId.values()];
  for (const each of operators) {
    each.height = (2 + (subtitleOf(each) ? 1 : 0) + each.filters.length) * BOX.line + BOX.padding;
  }
  const mostRows = Math.max(1, ...operators.map(each => each.rows));
  const short = {
    title: shortener(operators.map(each => each.title), LONGEST.title),
    source: shortener(operators.flatMap(each => [each.table, ...each.filters.map(filter => filter.source)]), LONGEST.source),
  };
  const boxes = new Map(operators.map(each => [each, drawOperator(each, run, select, short)]));
  const arrowhead = svg('marker',
      {id: 'arrowhead', viewBox: '0 0 10 10', refX: 9, refY: 5, markerWidth: 13, markerHeight: 13,
        markerUnits: 'userSpaceOnUse', orient: 'auto'},
      svg('path', {d: 'M0,0 L10,5 L0,10 z', fill: 'var(--filter)'}));
  const origin = svg('marker',
      {id: 'origin', refX: 6, refY: 6, markerWidth: 12, markerHeight: 12, markerUnits: 'userSpaceOnUse'},
      svg('circle', {cx: 6, cy: 6, r: 5.5, fill: 'var(--filter)'}));
  const edges = svg('g');
  const behind = svg('g');
  const inFront = svg('svg', {'aria-hidden': true});
  const crowded = operators.flatMap(each => each.filters).length > MANY_ARROWS;
  const canvas = html('div', {class: crowded ? 'canvas crowded' : 'canvas'},
      svg('svg', {'aria-hidden': true}, svg('defs', {}, arrowhead, origin), edges, behind),
      [...boxes.values()], inFront);
  const viewport = html('div', {class: 'scrolls'}, canvas);
  let selected = null;
  let zoom = null;

  /** Text stays readable: a plan that is too wide gets the narrow layout, and then scrolls. */
  function resize() {
    const room = viewport.clientWidth - 2;
    const narrow = layOut(operators, false).width * READABLE_ZOOM.least > room;
    const {width, height} = layOut(operators, narrow);
    const fitting = Math.min(READABLE_ZOOM.most, room / width);
    Object.assign(canvas.style, {
      width: `${width}px`,
      height: `${height}px`,
      zoom: zoom === 'fit' ? fitting : zoom ?? Math.max(READABLE_ZOOM.least, fitting),
    });
    boxes.forEach((box, each) => Object.assign(box.style, {left: `${each.x}px`, top: `${each.y}px`}));
    setChildren(edges, operators.slice(1).map(each => drawEdge(each, mostRows)));
    drawArrows();
    revealSelected();
  }

  function drawArrows() {
    setChildren(behind);
    setChildren(inFront);
    for (const scan of operators) {
      scan.filters.forEach((filter, index) => {
        const source = byId.get(filter.from);
        // The source may have been left behind when the joins were planned again.
        if (!source) {
          return;
        }
        const path = drawArrow(source, scan, index, operators);
        (path.classList.toggle('lit', source === selected || scan === selected) ? inFront : behind).append(path);
      });
    }
  }

  /** Scrolls the pane sideways, and leaves the page where it is. */
  function revealSelected() {
    const box = boxes.get(selected)?.getBoundingClientRect();
    const pane = viewport.getBoundingClientRect();
    if (box && (box.left < pane.left || box.right > pane.right)) {
      viewport.scrollLeft += (box.left + box.right - pane.left - pane.right) / 2;
    }
  }

  const zoomButton = (label, description, factor) => html('button', {
    class: 'choice',
    'aria-label': description,
    onclick: () => {
      zoom = factor ? Math.min(3, Math.max(0.2, canvas.style.zoom * factor)) : 'fit';
      resize();
    },
  }, label);

  const answers = html('aside', {class: 'card answers', tabindex: 0, 'aria-live': 'polite', 'aria-label': 'The five answers'});
  const key = (kind, text) => html('span', {}, html('span', {class: `key ${kind}`}), text);
  const element = html('section', {class: 'plan'},
      html('div', {class: 'card'},
          html('div', {class: 'bar'}, html('h2', {}, 'Plan'),
              html('span', {class: 'quiet'}, 'Rows flow upward. Select an operator, or walk the tree with the arrow keys.'),
              html('div', {class: 'choices push'},
                  zoomButton('−', 'Zoom out', 0.8), zoomButton('Fit', 'Fit the plan', null), zoomButton('+', 'Zoom in', 1.25))),
          viewport,
          html('p', {class: 'legend quiet'}, key('rows', 'rows'), key('filter', 'join filter, with its source and the rows it removed'), key('time', 'share of the time'),
              html('span', {}, '* after join filters, which estimates leave out'),
              html('span', {}, `! estimate off by ${NOTABLE_ERROR}× or more`))),
      answers);

  function show(operator, focus) {
    for (const [each, box] of boxes) {
      box.setAttribute('aria-pressed', each === operator);
      box.tabIndex = each === operator ? 0 : -1;
    }
    selected = operator;
    drawArrows();
    revealSelected();
    setChildren(answers, drawAnswers(operator, run));
    answers.scrollTop = 0;
    if (focus) {
      boxes.get(operator).focus();
    }
  }
  const revealAnswers = () => answers.querySelector('h2').scrollIntoView({block: 'nearest'});
  return {element, show, resize, revealAnswers};
}
