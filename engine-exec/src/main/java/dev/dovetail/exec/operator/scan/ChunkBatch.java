package dev.dovetail.exec.operator.scan;

import dev.dovetail.exec.storage.Chunk;
import dev.dovetail.exec.storage.ColumnChunk;
import dev.dovetail.exec.vector.ComposedSelection;
import dev.dovetail.exec.vector.LazyBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Some rows of a stored chunk, in ascending order, decoded a column at a time when asked for. */
final class ChunkBatch extends LazyBatch {
  /** A run must be about this long before widening it in one go beats gathering its rows. */
  private static final int WORTHWHILE_RUN = 24;

  private final List<Integer> ordinals;
  private @Nullable Chunk chunk;

  /** The rows are {@code from} onwards, or else those listed. */
  private int from;

  private boolean listed;
  private final Selection rows = new Selection();
  private final Selection picked = new Selection();
  private final ComposedSelection composed = new ComposedSelection();

  /** Where each run of consecutive rows starts among those listed; empty if they are too many. */
  private final Selection runStarts = new Selection();

  ChunkBatch(List<Integer> ordinals) {
    this.ordinals = ordinals;
  }

  ChunkBatch slice(Chunk newChunk, int first, int count) {
    chunk = newChunk;
    from = first;
    listed = false;
    start(count, ordinals.size());
    return this;
  }

  ChunkBatch pick(Chunk newChunk, int[] list, int start, int count) {
    slice(newChunk, list[start], count);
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

  private ColumnChunk stored(int column) {
    return Objects.requireNonNull(chunk).column(ordinals.get(column));
  }

  @Override
  protected void load(int column, Vector out) {
    if (!listed) {
      stored(column).read(from, rowCount(), out);
    } else if (runStarts.count() > 0) {
      stored(column).readRuns(rows.rows(), runStarts.rows(), runStarts.count(), out);
    } else {
      stored(column).gather(rows.rows(), rowCount(), out);
    }
  }

  @Override
  protected void load(int column, Selection picks, Vector out) {
    stored(column)
        .gather(
            (listed ? composed.of(picks) : picked.setShifted(picks, from)).rows(),
            picks.count(),
            out);
  }
}
