package dev.dovetail.exec.eval;

import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;

/** An expression's values for some rows of a batch, each computed when it is first wanted. */
final class Memo {
  private final Evaluator evaluator;
  private final Scatter results;
  private final Selection missing = new Selection();
  private final SelectedBatch missingRows = new SelectedBatch();
  private boolean[] known = {};

  Memo(ColumnShape shape, Evaluator evaluator, EvalContext context) {
    this.evaluator = evaluator;
    this.results = new Scatter(shape, context);
  }

  /** Starts on a batch of this many rows. */
  void forget(int rowCount) {
    if (known.length < rowCount) {
      known = new boolean[rowCount];
    }
    Arrays.fill(known, 0, rowCount, false);
    results.start(rowCount);
  }

  /** A vector of the batch's length, in which the wanted rows, which may repeat, are filled in. */
  Vector compute(Batch batch, int[] wanted, int count) {
    int[] rows = missing.writable(count);
    int found = 0;
    for (int i = 0; i < count; i++) {
      if (!known[wanted[i]]) {
        known[wanted[i]] = true;
        rows[found++] = wanted[i];
      }
    }
    if (found > 0) {
      missing.setCount(found);
      results.put(missing, evaluator.evaluate(missingRows.select(batch, missing)));
    }
    return results.vector();
  }
}
