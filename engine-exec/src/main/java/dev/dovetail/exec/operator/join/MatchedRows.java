package dev.dovetail.exec.operator.join;

import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import java.util.Arrays;

/** Which rows of the current probe batch have found a match. */
final class MatchedRows {
  private final Selection picks = new Selection();
  private final SelectedBatch picked = new SelectedBatch();
  private boolean[] flags = {};

  boolean[] clear(int rows) {
    if (flags.length < rows) {
      flags = new boolean[Math.max(rows, 2 * flags.length)];
    }
    Arrays.fill(flags, 0, rows, false);
    return flags;
  }

  boolean[] flags() {
    return flags;
  }

  Batch rowsWhere(boolean matched, Batch probe) {
    return picked.selectAscending(probe, picks.setWhere(flags, matched, probe.rowCount()));
  }
}
