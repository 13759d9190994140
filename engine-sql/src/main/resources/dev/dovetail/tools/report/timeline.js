// Which pipeline each thread ran, and when.

const PIPELINE_COLOURS = ['#14549c', '#a84a00', '#13683f', '#7a3b9c', '#b3263a', '#0b6b78', '#6b5a00', '#47556b'];

/** Spans by pipeline, in the order of starting. An operator's work after its input counts with that input. */
function groupSpans(spans) {
  const pipelines = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const finishing = span.source === span.sink;
    let pipeline = pipelines.findLast(each => each.sink === span.sink && (finishing || each.source === span.source));
    if (!pipeline) {
      if (span.source < 0) {
        continue;
      }
      pipeline = {source: span.source, sink: span.sink, spans: []};
      pipelines.push(pipeline);
    }
    pipeline.spans.push({...span, finishing});
  }
  return pipelines;
}

function routeOf(pipeline, byId, short = name => name) {
  const source = byId.get(pipeline.source);
  const sink = byId.get(pipeline.sink);
  if (source === sink) {
    return `${source.table ? `Scan ${short(source.table)}` : source.title}: ${source.table ? 'first scan, or making a join filter' : 'work between pipelines'}`;
  }
  const steps = [source];
  while (steps.at(-1).parent && steps.at(-1).parent !== sink) {
    steps.push(steps.at(-1).parent);
  }
  const builds = sink?.isJoin && sink.children[1] === steps.at(-1);
  const names = steps.map((step, index) => step.table ? short(step.table) : (index > 0 && step.isJoin ? 'probe' : step.name));
  return [...names, builds ? `build ${subtitleOf(sink)}` : sink?.name ?? 'result'].join(' → ');
}

/** A round step that divides the time into at most eight parts. */
function tickStep(nanos) {
  const power = 10 ** Math.floor(Math.log10(nanos / 8));
  return [1, 2, 5, 10].map(factor => factor * power).find(step => nanos / step <= 8);
}

function timelineView(run, byId, select) {
  const pipelines = groupSpans(run.spans);
  const spans = pipelines.flatMap(pipeline => pipeline.spans);
  if (spans.length === 0) {
    return {element: false, show() {}};
  }
  const start = spans.reduce((least, span) => Math.min(least, span.start), Infinity);
  const length = Math.max(1000, spans.reduce((most, span) => Math.max(most, span.end), 0) - start);
  const threads = 1 + spans.reduce((most, span) => Math.max(most, span.thread), 0);
  const tracks = Array.from({length: threads}, () => html('div', {class: 'track'}));
  const short = shortener([...byId.values()].map(each => each.table), 24);

  pipelines.forEach((pipeline, index) => {
    const colour = `background-color:${PIPELINE_COLOURS[index % PIPELINE_COLOURS.length]}`;
    const route = routeOf(pipeline, byId);
    const choose = () => select(pipeline.source, true);
    pipeline.elements = pipeline.spans.map(span => {
      const share = 100 * (span.end - span.start) / length;
      return tracks[span.thread].appendChild(html('div', {
        class: span.finishing ? 'span finishing' : 'span',
        style: `left:${100 * (span.start - start) / length}%; width:${share}%; ${colour}`,
        title: `${route}: ${duration(span.end - span.start)}`,
        onclick: choose,
      }, share > 1.5 && String(index + 1)));
    });
    const busy = pipeline.spans.reduce((sum, span) => sum + span.end - span.start, 0);
    pipeline.button = html('button', {class: 'pipeline', title: route, onclick: choose},
        html('span', {class: 'ordinal', style: colour}, String(index + 1)),
        html('span', {class: 'route'}, routeOf(pipeline, byId, short)), html('span', {class: 'push quiet'}, duration(busy)));
  });

  const step = tickStep(length);
  const ticks = Array.from({length: Math.ceil(0.95 * length / step)}, (_, index) =>
    html('span', {class: 'tick quiet', style: `left:${100 * index * step / length}%`}, duration(index * step)));
  const element = html('section', {class: 'card timeline'},
      html('div', {class: 'bar'}, html('h2', {}, 'Pipelines'),
          html('span', {class: 'quiet'},
              'A pipeline carries rows from a source to the next operator that stores them. ',
              'Hatched: work once the input has ended, such as indexing or sorting, drawn on the thread that led it.')),
      tracks.map((track, thread) => html('div', {class: 'lane'}, `Thread ${thread + 1}`, track)),
      html('div', {class: 'lane'}, html('span'), html('div', {class: 'axis'}, ticks)),
      html('div', {class: 'pipelines'}, pipelines.map(pipeline => pipeline.button)));

  function show(operator) {
    for (const pipeline of pipelines) {
      const lit = pipeline.source === operator.id || pipeline.sink === operator.id;
      [pipeline.button, ...pipeline.elements].forEach(each => each.classList.toggle('lit', lit));
    }
  }
  return {element, show};
}
