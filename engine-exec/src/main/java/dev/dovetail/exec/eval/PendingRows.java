package dev.dovetail.exec.eval;

import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import java.util.Arrays;

/** The shrinking set of a batch's rows that a chain of conditions or operands has yet to settle. */
final class PendingRows {
  private final SelectedBatch selected = new SelectedBatch();
  private Selection rows = new Selection();
  private Selection spare = new Selection();
  private Batch source = selected;
  private Batch pending = selected;
  private final Selection others = new Selection();

  /** Whether all rows are pending and {@link #rows} is not yet filled in. */
  private boolean unlisted;

  void start(Batch batch) {
    source = batch;
    pending = batch;
    unlisted = true;
  }

  int count() {
    return pending.rowCount();
  }

  /** The pending rows as a batch, to which the {@code picks} of the other methods refer. */
  Batch batch() {
    return pending;
  }

  /** The pending rows' numbers in the original batch, ascending. */
  Selection rows() {
    if (unlisted) {
      rows.setRange(0, source.rowCount());
      unlisted = false;
    }
    return rows;
  }

  /** Writes the numbers that the picked rows have in the original batch. */
  Selection locate(Selection picks, Selection out) {
    if (pending != source) {
      return out.setComposed(rows, picks);
    }
    System.arraycopy(picks.rows(), 0, out.writable(picks.count()), 0, picks.count());
    return out.setCount(picks.count());
  }

  /** Settles all but the picked rows, which ascend. */
  void keep(Selection picks) {
    if (picks.count() < count()) {
      locate(picks, spare);
      swap();
    }
  }

  /** Settles the picked rows. */
  void remove(Selection picks) {
    if (picks.count() == 0) {
      return;
    }
    int count = count();
    int[] left = others.writable(count);
    others.setCount(listOthers(picks.rows(), picks.count(), count, left));
    locate(others, spare);
    swap();
  }

  private void swap() {
    Selection next = spare;
    spare = rows;
    rows = next;
    unlisted = false;
    pending = selected.select(source, rows);
  }

  /** Lists the numbers below {@code count} that are not among the picks. */
  private static int listOthers(int[] picks, int picked, int count, int[] others) {
    Arrays.fill(others, 0, count, 1);
    for (int i = 0; i < picked; i++) {
      others[picks[i]] = 0;
    }
    // Each flag is read before its place, or any later one, is written.
    int listed = 0;
    for (int i = 0; i < count; i++) {
      int stays = others[i];
      others[listed] = i;
      listed += stays;
    }
    return listed;
  }
}
