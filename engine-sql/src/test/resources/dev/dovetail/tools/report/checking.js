// What the checks of both pages use.
const failures = [];
window.onerror = message => failures.push(message);
const check = (holds, what) => holds || failures.push(what);
const all = selector => [...document.querySelectorAll(selector)];
const text = selector => document.querySelector(selector).textContent;
const named = (selector, words) => all(selector).find(each => each.textContent.includes(words));
const press = key => document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));

function open(title) {
  const picker = document.getElementById('query');
  picker.value = title;
  picker.dispatchEvent(new Event('change'));
  check(text('h1').startsWith(title), `${title} opens`);
  check(!/undefined|NaN|\[object|Infinity/.test(document.getElementById('page').outerHTML), `${title} has no missing value`);
  check(document.documentElement.scrollWidth <= window.innerWidth, `${title} fits the width`);
  const boxes = all('.operator').map(box => box.getBoundingClientRect());
  const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  check(!boxes.some(a => boxes.some(b => overlap(a, b))), `no boxes of ${title} overlap`);
  const pane = document.querySelector('.plan .scrolls')?.getBoundingClientRect();
  check(boxes.every(box => box.width >= 0.89 * 244), `${title} is large enough to read`);
  check(boxes.every(box => box.left >= pane.left && box.right <= pane.right), `all of ${title} is in the pane`);
}

function isInView(selector) {
  const box = document.querySelector(selector).getBoundingClientRect();
  const shown = document.elementFromPoint(box.left + 2, (box.top + box.bottom) / 2);
  return box.top >= 0 && box.bottom <= window.innerHeight && document.querySelector(selector).contains(shown);
}

/** The letters of the relations that the graph shows on one side of a join. */
const side = name => all(`.relation.${name} .letter`).map(letter => letter.textContent).join('');
const pipsOf = (row, name) => [...row.querySelectorAll(`.pip.${name}`)].map(pip => pip.textContent).join('');
const graphShows = row => side('left') === pipsOf(row, 'left') && side('right') === pipsOf(row, 'right');
