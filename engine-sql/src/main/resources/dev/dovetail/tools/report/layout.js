// Where the plan's boxes go. Each operator has a `height`, and is given an `x` and a `y`.

const BOX = {width: 244, line: 19, padding: 13, gapX: 48, gapY: 20, forkY: 42, margin: 14};
const LEAN = 0.3;

/** From an operator's top to that of its inputs. */
function dropBelow(operator) {
  return operator.height + (operator.children.length > 1 ? BOX.forkY : BOX.gapY);
}

/**
 * Places a subtree with its root at (0, 0), and returns its operators. Each input is pushed right
 * until it clears those before it, so a deep input can tuck in beneath a shallow one.
 */
function layOutWide(operator) {
  Object.assign(operator, {x: 0, y: 0});
  const drop = dropBelow(operator);
  const below = [];
  for (const child of operator.children) {
    const subtree = layOutWide(child);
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

/** The columns that `layOutNarrow` needs: about the logarithm of the tables, and 2 for any chain. */
function columnsOf(operator) {
  const [most = 1, next = 0] = operator.children.map(columnsOf).sort((a, b) => b - a);
  return Math.max(most, next + 1);
}

/**
 * Places the input that needs the most columns straight below its operator, and the others one
 * column to the right. `free` has, for each column, the `y` from which it is empty.
 */
function layOutNarrow(operator, column = 0, top = 0, free = []) {
  const [trunk, ...branches] = operator.children.toSorted((a, b) => columnsOf(b) - columnsOf(a));
  const drop = dropBelow(operator);
  const freeBeside = () => Math.max(0, ...free.slice(column + 1));
  operator.x = column * (BOX.width + BOX.gapX);
  operator.y = branches.length ? Math.max(top, freeBeside() - drop) : top;
  free[column] = operator.y + operator.height + BOX.forkY;
  for (const branch of branches) {
    layOutNarrow(branch, column + 1, Math.max(operator.y + drop, freeBeside()), free);
  }
  if (trunk) {
    layOutNarrow(trunk, column, operator.y + drop, free);
  }
}

/** Places a plan's operators, the root first among them, in a canvas whose size it returns. */
function layOut(operators, narrow) {
  (narrow ? layOutNarrow : layOutWide)(operators[0]);
  const left = Math.min(...operators.map(each => each.x));
  operators.forEach(each => Object.assign(each, {x: each.x - left + BOX.margin, y: each.y + BOX.margin}));
  // Filter arrows swing round the right.
  const rightMargin = operators.some(each => each.filters.length) ? BOX.gapX : BOX.margin;
  return {
    width: Math.max(...operators.map(each => each.x)) + BOX.width + rightMargin,
    height: Math.max(...operators.map(each => each.y + each.height)) + BOX.margin,
  };
}
