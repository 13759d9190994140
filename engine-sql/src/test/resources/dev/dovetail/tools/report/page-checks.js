// Uses the page of HtmlReportTest as a reader would, and leaves a verdict on its body.
(() => {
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

  /** Walks the whole tree from its root, and counts the operators that were selected on the way. */
  function reachedByKeys() {
    const reached = new Set();
    const moved = key => {
      const from = document.activeElement;
      press(key);
      return document.activeElement !== from;
    };
    const visit = () => {
      reached.add(document.querySelector('.operator[aria-pressed="true"]'));
      if (moved('ArrowDown')) {
        do {
          visit();
        } while (moved('ArrowRight'));
        press('ArrowUp');
      }
    };
    all('.operator')[0].click();
    all('.operator')[0].focus();
    visit();
    return reached.size;
  }

  try {
    open('Q5');
    check(all('.operator').filter(box => box.textContent.startsWith('Scan')).length === 6, 'six scans');
    check(all('.edge').length === all('.operator').length - 1, 'an edge for each input');
    const widths = all('.edge').map(edge => Number(edge.getAttribute('stroke-width')));
    check(Math.max(...widths) > 5 * Math.min(...widths), 'edges widen with rows');
    named('.operator', 'Scan lineitem').click();
    check(text('.answers h2') === 'Scan lineitem', 'a click selects');
    check(all('.answers .ordinal').length === 5 && text('.answers').includes('60,175 rows in the table'), 'five answers, measured');
    check(all('.arrow.lit').length > 0 && all('.arrow.lit').length < all('.arrow').length, 'its filter arrows light up');
    check(all('.span.lit').length > 0 && text('.pipeline.lit').includes('lineitem'), 'its pipeline lights up');
    named('.operator', 'Scan lineitem').focus();
    press('ArrowUp');
    check(text('.answers h2') === 'HashJoin' && document.activeElement.textContent.startsWith('HashJoin'), 'the up key');
    check(reachedByKeys() === all('.operator').length, 'the arrow keys reach every operator');
    check(all('.relation').length === 6 && all('.step').length === 5 && all('.subset.best').length === 5, 'graph, greedy and table');

    open('<u>markup');
    check(all('#page img, #page u, #page i, #page script').length === 0, 'no element comes from the query');
    check(text('pre').includes('/script><img src=x><' + '!-- {{data}} $1 &amp;'), 'the SQL is intact');
    check(named('.operator', 'Scan <b>t</b>') && named('.caption', '<b>t</b>'), 'names are text');

    open('union');
    check(reachedByKeys() === all('.operator').length, 'the keys reach every branch');
    named('.operator', 'UnionAll').focus();
    press('ArrowDown');
    const firstBranch = document.activeElement;
    press('ArrowRight');
    const movedRight = document.activeElement !== firstBranch;
    press('ArrowLeft');
    check(movedRight && document.activeElement === firstBranch, 'the left key undoes the right');

    open('twelve');
    check(reachedByKeys() === all('.operator').length, 'the keys reach all of twelve tables');
    const sources = all('.filtered:first-child');
    check(sources.length > 0 && sources.every(line => /^← r\d+\.r_regionkey$/.test(line.textContent)), 'filters name their tables');
    const zoomIn = document.querySelector('[aria-label="Zoom in"]');
    [1, 2, 3].forEach(() => zoomIn.click());
    for (const box of all('.operator')) {
      box.click();
      const [shown, pane] = [box, document.querySelector('.plan .scrolls')].map(each => each.getBoundingClientRect());
      check(shown.left >= pane.left - 1 && shown.right <= pane.right + 1, 'an enlarged plan scrolls to the selection');
    }
    check(all('.subset').length === 11, 'twelve tables open on the best plan');
    const [table, steps] = ['.subsets', '.steps'].map(part => document.querySelector(part));
    const [tableBox, stepsBox] = [table, steps].map(part => part.getBoundingClientRect());
    check(stepsBox.left >= tableBox.right && stepsBox.top < tableBox.bottom, "greedy's steps are beside the table");
    check(table.scrollWidth <= table.clientWidth, 'the table needs no scrolling sideways');
    named('.choice', 'All').click();
    check(all('.subset').length === 60 && text('.joins').includes('4,083 sets'), 'a page of the sets');
    document.querySelector('.more').click();
    check(all('.subset').length === 120, 'more sets');
    all('.joins .choice').find(choice => choice.textContent === '2').click();
    all('.relation')[3].focus();
    press('Enter');
    check(all('.subset').length === 11, 'the pairs that hold one relation');
    all('.subset')[0].focus();
    press('ArrowDown');
    check(document.activeElement === all('.subset')[1], 'keys walk the table');

    open('costly');
    const costs = document.querySelector('.subsets');
    check(costs.scrollWidth <= costs.clientWidth, 'large costs hide no column');

    open('refused');
    named('.choice', 'Refused').click();
    all('.subset')[0].click();
    check(/Refused: .*cannot run before/.test(text('.detail')), 'a refused split gives its reason');

    open('constant');
    check(all('.joins').length === 0 && all('.operator').length > 0, 'a plan without joins');

    open('orders');
    named('.comparison .choice', 'written').click();
    check(text('h1') === 'orders: written' && text('.joins').includes('Chosen by written'), 'another run is shown');

    open('stopped');
    check(text('#page').includes('Not shown: written.'), 'a query of which no run finished');
  } catch (error) {
    failures.push(error.stack);
  }
  document.body.dataset.verdict = failures.join('; ') || 'passed';
})();
