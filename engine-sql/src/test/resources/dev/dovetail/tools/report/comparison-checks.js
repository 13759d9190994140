// Uses the page of a comparison in a narrow window. `terminal` has the lines that were printed for it.

const words = line => line.trim().split(/\s+/).join(' ');
const cells = row => [...row.cells].map(cell => cell.textContent);
const printed = name => terminal.find(line => line.startsWith(name)).split(/\s{2,}/);

check(text('h1') === 'chain: greedy, filters off' && text('.answers h2').startsWith('Scan'), 'the address chooses what opens');
check(text('.setting') === 'TPC-H at scale 0.01', 'the scale is shown');
check(text('.totals dd') === `${printed('chain')[1]} ms`, "the headline is the terminal's median");
const dpsub = cells(named('.comparison tr', 'dpsub, filters off'));
check(dpsub[1] === `${printed('chain')[2]} ms` && dpsub[2] === printed('chain')[3], "a row has the terminal's median and verdict");

check(all('.point.sample').length === 2 && ['greedy', 'dpsub'].every(name => named('.plot .mark', name)), 'the plot marks both searches');
const points = all('.point').map(point => {
  const [cost, ms] = point.getAttribute('aria-label').match(/cost ([\d,]+), ([\d.,]+) ms/)?.slice(1) ?? [];
  const box = point.getBBox();
  return {cost: Number(cost?.replaceAll(',', '')), ms: Number(ms?.replaceAll(',', '')), x: box.x + box.width / 2, y: box.y + box.height / 2};
});
check(new Set(points.map(point => point.cost)).size > 2, 'the sampled orders are other plans');
check(points.every(a => points.every(b => !(a.cost > 1.01 * b.cost && a.x <= b.x) && !(a.ms > b.ms && a.y >= b.y))), 'points lie where their figures say');
document.querySelector('.point.sample').dispatchEvent(new Event('click'));
check(text('.plot .detail code').includes(' join '), 'a point gives its order');

named('.comparison .choice', 'written, filters auto').click();
check(text('h1') === 'chain: written, filters auto' && text('.joins').includes('Chosen by written'), 'another run is shown');
const box = all('.operator')[0];
box.focus();
box.click();
check(isInView('.answers h2') && isInView('.operator'), 'an operator and its heading are in view together');
check(/^#query=chain&run=written%2C\+filters\+auto&operator=\d+$/.test(location.hash), 'the address keeps the selection');
all('.step').at(-1).scrollIntoView();
all('.step').at(-1).click();
check(isInView('.selection'), 'a step brings the graph and its heading into view');
check(document.documentElement.scrollWidth <= window.innerWidth, 'the page fits the width');

open('All queries');
const rows = all('.overview tbody tr');
check(rows.length === 2 && rows.every(row => terminal.map(words).includes(cells(row).join(' '))), "the overview has the terminal's lines");
check(all('.overview li').length === 4 && all('.overview li').every(total => terminal.includes(`  ${total.textContent}`)), 'and its totals');
named('.overview tbody .choice', 'stopped').click();
check(text('h1') === 'stopped' && text('.comparison').includes('over 0.03 s'), 'a query of which no run finished');
