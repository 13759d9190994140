package dev.dovetail.exec.operator.scan;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.scan.ColumnData;
import dev.dovetail.exec.scan.Morsel;
import dev.dovetail.exec.vector.ComposedSelection;
import dev.dovetail.exec.vector.LazyBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Some rows of a morsel, in ascending order, decoded a column at a time when asked for. */
final class MorselBatch extends LazyBatch {
  /** A run must be about this long before widening it in one go beats gathering its rows. */
  private static final int WORTHWHILE_RUN = 24;

  private final List<Integer> ordinals;
  private final MemoryAccount scratch;
  private @Nullable Morsel morsel;

  /** The rows are {@code from} onwards, or else those listed. */
  private int from;

  private boolean listed;
  private final Selection rows = new Selection();
  private final Selection picked = new Selection();
  private final ComposedSelection composed = new ComposedSelection();

  /** Where each run of consecutive rows starts among those listed; empty if they are too many. */
  private final Selection runStarts = new Selection();

  MorselBatch(List<Integer> ordinals, MemoryAccount scratch) {
    this.scratch = scratch;
    this.ordinals = ordinals;
  }

  MorselBatch slice(Morsel newMorsel, int first, int count) {
    morsel = newMorsel;
    from = first;
    listed = false;
    start(count, ordinals.size());
    return this;
  }

  MorselBatch pick(Morsel newMorsel, int[] list, int start, int count) {
    slice(newMorsel, list[start], count);
    int gaps = list[start + count - 1] - list[start] + 1 - count;
    listed = gaps > 0;
    if (listed) {
      System.arraycopy(list, start, rows.writable(count), 0, count);
      composed.setBase(rows.setCount(count));
      runStarts.setCount(
          gaps * WORTHWHILE_RUN <= count
              ? findRuns(rows.rows(), count, runStarts.writable(gaps + 2))
              : 0);
    }
    return this;
  }

  /** Writes each run's start, then the end of the last; returns the number of runs. */
  private static int findRuns(int[] rows, int count, int[] starts) {
    int runs = 0;
    for (int at = 0; at < count; ) {
      starts[runs++] = at;
      int shift = rows[at] - at;
      // Rows ascend, so if the one 16 ahead is in this run, all those between are too.
      while (at + 16 < count && rows[at + 16] - at - 16 == shift) {
        at += 16;
      }
      while (at < count && rows[at] - at == shift) {
        at++;
      }
    }
    starts[runs] = count;
    return runs;
  }

  private ColumnData data(int column) {
    return Objects.requireNonNull(morsel).column(ordinals.get(column));
  }

  @Override
  protected void load(int column, Vector out) {
    out.countTextAgainst(scratch);
    if (!listed) {
      data(column).read(from, rowCount(), out);
    } else if (runStarts.count() > 0) {
      data(column).readRuns(rows.rows(), runStarts.rows(), runStarts.count(), out);
    } else {
      data(column).gather(rows.rows(), rowCount(), out);
    }
  }

  @Override
  protected void load(int column, Selection picks, Vector out) {
    out.countTextAgainst(scratch);
    data(column)
        .gather(
            (listed ? composed.of(picks) : picked.setShifted(picks, from)).rows(),
            picks.count(),
            out);
  }
}
