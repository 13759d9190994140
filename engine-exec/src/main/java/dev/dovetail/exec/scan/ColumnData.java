package dev.dovetail.exec.scan;

import dev.dovetail.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/** One column of a {@link Morsel}, in whatever form its source holds it. */
public interface ColumnData {
  /** Makes {@code out} hold {@code count} consecutive rows. */
  void read(int from, int count, Vector out);

  /** Makes {@code out} hold the given rows, which may repeat and come in any order. */
  void gather(int[] rows, int count, Vector out);

  /**
   * Like {@link #gather}, for rows that come in long runs of consecutive ones.
   *
   * @param runStarts where each run starts among the rows, and then the number of rows
   */
  default void readRuns(int[] rows, int[] runStarts, int runs, Vector out) {
    gather(rows, runStarts[runs], out);
  }

  /** Clears bit {@code i} of the mask if row {@code from + i} is NULL. */
  void clearNulls(int from, int count, long[] mask);

  /** The column as it lies in memory, or null if it is not held as narrow integers. */
  default @Nullable NarrowColumn narrow() {
    return null;
  }
}
