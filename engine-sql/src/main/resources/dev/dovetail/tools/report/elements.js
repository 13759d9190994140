'use strict';
// Makes elements and formats numbers. Strings only ever become text nodes, never markup.

/** An element with attributes, `on…` listeners and children. Children that are false are left out. */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) {
      element.addEventListener(name.slice(2), value);
    } else {
      element.setAttribute(name, value);
    }
  }
  setChildren(element, children);
  return element;
}

function setChildren(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(child => child !== false && child != null));
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** Buttons of which one is pressed. */
function choices(label, options, chosen, onChoose) {
  const buttons = options.map((option, index) => html('button', {
    class: 'choice',
    'aria-pressed': index === chosen,
    onclick: () => {
      buttons.forEach((button, other) => button.setAttribute('aria-pressed', other === index));
      onChoose(index);
    },
  }, option));
  return html('div', {class: 'choices', role: 'group', 'aria-label': label},
      html('span', {class: 'quiet'}, label), buttons);
}

function count(number) {
  return number < 1e12 ? Math.round(number).toLocaleString('en-US') : Number(number).toExponential(1);
}

function plural(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? '' : 's'}`;
}

function duration(nanos) {
  return nanos < 1e9 ? `${(nanos / 1e6).toFixed(nanos < 1e6 ? 2 : 1)} ms` : `${(nanos / 1e9).toFixed(2)} s`;
}

function percent(part, whole) {
  const share = whole === 0 ? 0 : 100 * part / whole;
  if (share > 0 && share < 1) {
    return '<1%';
  }
  return share > 99 && share < 100 ? '>99%' : `${Math.round(share)}%`;
}

/**
 * A function that cuts each of these names to `limit` characters, and keeps them distinct. A name
 * that starts like another keeps the part where it first differs from the closest of them.
 */
function shortener(names, limit) {
  const distinct = [...new Set(names)];
  const short = new Map();
  for (const name of distinct) {
    const letters = [...name];
    const differsAt = Math.max(0, ...distinct.map(other => [...other]).map(other => letters.findIndex((letter, i) => i < other.length && letter !== other[i])));
    const head = Math.floor(limit / 2) - 1;
    const tail = limit - head - 1;
    const from = Math.min(differsAt - 4, letters.length - tail);
    let kept = letters;
    if (letters.length > limit && differsAt < limit - 1) {
      kept = [...letters.slice(0, limit - 1), '…'];
    } else if (letters.length > limit) {
      kept = [...letters.slice(0, head), '…', ...letters.slice(from)];
      kept = kept.length > limit ? [...kept.slice(0, limit - 1), '…'] : kept;
    }
    const taken = [...short.values()].includes(kept.join(''));
    short.set(name, taken ? `${kept.slice(0, limit - 3).join('')}#${short.size + 1}` : kept.join(''));
  }
  return name => short.get(name);
}
