// Estimated cost against measured time, for the orders that were compared and a sample of the others.

const PLOT = {width: 640, height: 330, left: 74, right: 24, top: 30, bottom: 52};

/** A logarithmic axis over these values, with round ticks. */
function logAxis(values, from, to) {
  const logs = values.map(value => Math.log10(Math.max(1, value)));
  const margin = Math.max(0.2, 0.06 * (Math.max(...logs) - Math.min(...logs)));
  const [least, most] = [Math.min(...logs) - margin, Math.max(...logs) + margin];
  const factors = most - least < 2 ? [1, 2, 5] : [1];
  const ticks = [];
  for (let power = Math.max(0, Math.floor(least)); power <= most; power += Math.ceil((most - least) / 6)) {
    ticks.push(...factors.map(factor => factor * 10 ** power));
  }
  return {
    at: value => from + (to - from) * (Math.log10(Math.max(1, value)) - least) / (most - least),
    ticks: ticks.filter(tick => Math.log10(tick) >= least && Math.log10(tick) <= most),
  };
}

function plotView(query, filters) {
  const [samples, marked] = [query.samples, query.standings].map(all => all.filter(each => each.filters === filters && each.order !== ''));
  if (samples.length === 0) {
    return false;
  }
  const points = [...samples, ...marked];
  const [floor, edge] = [PLOT.height - PLOT.bottom, PLOT.width - PLOT.right];
  const x = logAxis(points.map(each => each.cost), PLOT.left, edge);
  const y = logAxis(points.map(each => each.nanos), floor, PLOT.top);
  const compact = new Intl.NumberFormat('en-US', {notation: 'compact'});
  const caption = html('div', {class: 'detail', 'aria-live': 'polite'}, html('p', {class: 'quiet'}, 'Select a point to see its order.'));

  function drawPoint(point) {
    const [cx, cy] = [x.at(point.cost), y.at(point.nanos)];
    const title = `${point.name ?? 'A sampled order'}: cost ${count(point.cost)}, ${timeOf(point)}`;
    const choose = () => {
      elements.forEach(other => other.setAttribute('aria-pressed', other === element));
      setChildren(caption, html('b', {}, title), html('code', {}, point.order));
    };
    // Greedy's mark is the larger, so that it shows around DPsub's where the two coincide.
    const size = point.isBaseline ? 10 : 6;
    const element = svg('g', {
      class: `point ${point.name === undefined ? 'sample' : point.isBaseline ? 'baseline' : 'contender'}`,
      role: 'button', tabindex: 0, 'aria-label': title, onclick: choose, onfocus: choose,
    },
    point.timedRuns > 0 ? svg('circle', {cx, cy, r: size})
      : svg('path', {d: `M${cx},${cy - size - 2} l${size + 1},${2 * size + 1} h${-2 * size - 2} z`}));
    return element;
  }

  /** A label moves up until it clears those before it. */
  const labels = [];
  for (const point of marked.toSorted((a, b) => a.nanos - b.nanos)) {
    const side = x.at(point.cost) > edge - 110 ? -1 : 1;
    const label = {name: point.name, side, x: x.at(point.cost) + 14 * side, y: y.at(point.nanos) + 5};
    while (labels.some(other => Math.abs(other.x - label.x) < 100 && Math.abs(other.y - label.y) < 16)) {
      label.y -= 2;
    }
    labels.push(label);
  }

  const elements = points.map(drawPoint);
  return html('section', {class: 'card plot'},
      svg('svg', {viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: 'group', 'aria-label': 'Estimated cost against measured time'},
          x.ticks.map(tick => [svg('path', {class: 'grid', d: `M${x.at(tick)},${PLOT.top} V${floor}`}),
            svg('text', {x: x.at(tick), y: floor + 20, 'text-anchor': 'middle'}, tick < 1e15 ? compact.format(tick) : count(tick))]),
          y.ticks.map(tick => [svg('path', {class: 'grid', d: `M${PLOT.left},${y.at(tick)} H${edge}`}),
            svg('text', {x: PLOT.left - 8, y: y.at(tick) + 5, 'text-anchor': 'end'}, `${(tick / 1e6).toLocaleString('en-US')} ms`)]),
          svg('text', {x: (PLOT.left + edge) / 2, y: PLOT.height - 6, 'text-anchor': 'middle'}, 'Estimated cost'),
          svg('text', {x: 0, y: 16}, 'Measured time'),
          elements,
          labels.map(label => svg('text', {class: 'mark', x: label.x, y: label.y, 'text-anchor': label.side > 0 ? 'start' : 'end'}, label.name))),
      html('div', {},
          html('h2', {}, `Does cost predict time, with filters ${filters}?`),
          html('p', {class: 'quiet'},
              `The named points are the medians above. The grey ones are ${plural(samples.length, 'other legal order')} drawn by chance, `,
              'each timed in turn with DPsub\'s and placed by its ratio to it. A perfect cost model would put all on a rising line. ',
              'Both axes are logarithmic. A triangle was stopped, so its time is longer than shown.'),
          caption));
}
