// Uses the page of HtmlReportTest as a reader would.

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
check(text('.selection') === 'Refused: region left join nation', "a refusal keeps the join's kind and sides");
check(/^Rows of \{region\} that the left join must keep.* could be lost/.test(text('.detail .consequence')), 'it says what would change');
check(text('.detail').includes('cannot run before'), 'it gives the rule');
check(all('.barred').length === 1 && text('.barred title').includes('r_regionkey'), 'it marks its edge');
check(side('left') === 'A' && side('right') === 'B', 'the graph shows the refused split');
named('.choice', 'Best plan').click();
check(all('.barred').length === 0 && graphShows(document.querySelector('.subset.current')), 'the graph follows the table');

open('constant');
check(all('.joins').length === 0 && all('.operator').length > 0, 'a plan without joins');

open('names');
check(text('.answers > code').includes('customer_transactions_2023_archive.id = customer_transactions_2024_archive.id'),
    'a condition names its tables');
for (const labels of [all('.caption'), all('.operator .name').filter(name => name.textContent.startsWith('Scan'))]) {
  check(['2023', '2024'].every(year => labels.some(label => label.textContent.includes(year))), 'long names stay distinct');
}
check(all('.operator .name').every(name => name.scrollWidth <= name.clientWidth), 'no name is cut again');

open('filters');
named('.operator', 'Scan lineitem').click();
const [first, second] = all('.measured.filter').map(line =>
  line.textContent.match(/removed ([\d,]+) of ([\d,]+)/).slice(1).map(number => Number(number.replaceAll(',', ''))));
const left = Number(named('.operator', 'Scan lineitem').querySelector('b').textContent.replace(/\D/g, ''));
check(text('.measured.filter').startsWith('l_suppkey') && first[1] > second[1], 'the filter that ran first comes first');
check(first[0] + second[0] + left === 60175, 'the rows that filters removed add up');
document.querySelector('.answers').scrollTop = 500;
window.scrollTo(0, document.body.scrollHeight);
all('.pipeline')[0].click();
check(isInView('.answers h2'), 'a selection brings its heading into view');

open('replanned');
check(all('.arrow').length > 0 && all('.arrow').length < all('.filtered:first-child').length,
    'a filter whose source was left behind has no arrow');
check(reachedByKeys() === all('.operator').length && named('.operator', 'SharedScan'), 'the new plan is drawn');
named('.finding', 'Planned again: {lot}').click();
check(text('.answers h2') === 'Filter', 'the finding leads to the misjudged build side');
check(text('.joins').includes('As first planned'), 'the search is not passed off as the one that ran');

open('chain');
check(all('.departure').length === 1 && all('.step')[0].contains(all('.departure')[0]), 'only the first departure is marked');
check(all('.instead').map(join => join.textContent.match(/\b[a-d]\b/g).sort().join('')).sort().join() === 'ab,cd', 'with what DPsub did');
check(graphShows(document.querySelector('.subset.current')), 'the graph opens on the marked set');
all('.step')[1].click();
check(graphShows(all('.step')[1]) && all('.subset.current').length === 0, 'a step takes the selection from the table');
all('.subset')[1].click();
check(graphShows(all('.subset')[1]) && all('.step[aria-pressed="true"]').length === 0, 'and a set takes it back');
named('.choice', 'Refused').click();
check(side('left') === '' && text('.selection') === '', 'an empty table leaves nothing selected');
