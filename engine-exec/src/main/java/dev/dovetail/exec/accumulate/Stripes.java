package dev.dovetail.exec.accumulate;

import java.util.Arrays;

/**
 * A fast path for sums into a handful of groups. There, most rows must wait for the row before them
 * to store the same total. So each group gets several copies of its totals, which rows take in
 * turn, and the copies are added up after each batch.
 */
final class Stripes {
  private static final int COPIES = 8;
  private static final int MAX_GROUPS = 16;

  /** With fewer rows for each copy, adding the copies up costs more than it saves. */
  private static final int MIN_ROWS_PER_COPY = 16;

  private final int stride;
  private long[] copies = {};
  private int[] turns = {};
  private int[] copyOfRow = {};
  private int groups;

  Stripes(int stride) {
    this.stride = stride;
  }

  /** Gives each row of a batch a copy, or returns false if that would not pay. */
  boolean assign(int[] groupOfRow, int count, int groupCount) {
    if (groupCount > MAX_GROUPS || count < groupCount * COPIES * MIN_ROWS_PER_COPY) {
      return false;
    }
    if (turns.length < count) {
      turns = new int[Math.max(count, 2 * turns.length)];
      Arrays.setAll(turns, row -> row % COPIES);
      copyOfRow = new int[turns.length];
      copies = new long[MAX_GROUPS * COPIES * stride];
    }
    groups = groupCount;
    interleave(groupOfRow, turns, count, copyOfRow);
    return true;
  }

  /** Does what {@link SumKernels#add} does, for the rows last assigned. */
  void add(long[][] terms, int first, int width, int count, long[] totals) {
    SumKernels.add(terms, first, width, copyOfRow, count, copies, stride);
    for (int copy = 0; copy < groups * COPIES; copy++) {
      for (int slot = first; slot < first + width; slot++) {
        totals[copy / COPIES * stride + slot] += copies[copy * stride + slot];
        copies[copy * stride + slot] = 0;
      }
    }
  }

  /** The turns come from an array because the compiler vectorizes that, and not {@code i % 8}. */
  private static void interleave(int[] groupOfRow, int[] turns, int count, int[] copyOfRow) {
    for (int i = 0; i < count; i++) {
      copyOfRow[i] = groupOfRow[i] * COPIES + turns[i];
    }
  }
}
