package dev.dovetail.exec.order;

import dev.dovetail.exec.task.Blocks;
import dev.dovetail.exec.task.Workers;

/**
 * The runs of sorted rows that tie, such as a window's partitions or peers. Each block of rows is
 * summarized once, so that finding a run's ends reads one block at most, however long the run. That
 * lets a thread start work in the middle of a run.
 *
 * <p>Rows count from 0 at the first position given.
 */
public final class Ties {
  private final byte[] changes;
  private final int first;
  private final int size;
  private final byte leastChange;

  /** By block: the start of the last run that starts before it. */
  private final int[] lastStartBefore;

  /** By block: the start of the first run that starts after it, or else the number of rows. */
  private final int[] firstStartAfter;

  private final int[] runsBefore;

  /**
   * Summarizes the positions {@code [from, to)} of {@link SortedRows#changes}.
   *
   * @param leastChange the smallest change that starts a run
   */
  public Ties(byte[] changes, int from, int to, byte leastChange, Workers workers) {
    this.changes = changes;
    this.first = from;
    this.size = to - from;
    this.leastChange = leastChange;
    int blocks = Math.ceilDiv(size, Blocks.SIZE);
    lastStartBefore = new int[blocks + 1];
    firstStartAfter = new int[blocks + 1];
    runsBefore = new int[blocks + 1];
    int[] firstStarts = new int[blocks + 1];
    if (blocks > 1) {
      Blocks.forEach(
          workers,
          0,
          size,
          (start, end) -> {
            int block = start / Blocks.SIZE;
            firstStarts[block] = scanForward(start, end);
            lastStartBefore[block + 1] = scanBack(end - 1, start);
            runsBefore[block + 1] = countStarts(start, end);
          });
    }
    for (int block = blocks - 1, next = size; block >= 0; block--) {
      firstStartAfter[block] = next;
      next = runsBefore[block + 1] > 0 ? firstStarts[block] : next;
    }
    for (int block = 1; block < blocks; block++) {
      lastStartBefore[block] =
          runsBefore[block] > 0 ? lastStartBefore[block] : lastStartBefore[block - 1];
      runsBefore[block] += runsBefore[block - 1];
    }
  }

  public boolean startsRun(int row) {
    return changes[first + row] >= leastChange;
  }

  /** The first row of this row's run. */
  public int startOf(int row) {
    int blockStart = row - row % Blocks.SIZE;
    int start = scanBack(row, blockStart);
    return start >= blockStart ? start : lastStartBefore[row / Blocks.SIZE];
  }

  /** The row after the last of this row's run. */
  public int endOf(int row) {
    int blockEnd = (int) Math.min(size, (row | Blocks.SIZE - 1) + 1L);
    int end = scanForward(row + 1, blockEnd);
    return end < blockEnd ? end : firstStartAfter[row / Blocks.SIZE];
  }

  /** How many runs start before this row. It is quickest for the first row of a block. */
  public int runsBefore(int row) {
    return runsBefore[row / Blocks.SIZE] + countStarts(row - row % Blocks.SIZE, row);
  }

  /** The first start in {@code [from, to)}, or else {@code to}. */
  private int scanForward(int from, int to) {
    int row = from;
    while (row < to && !startsRun(row)) {
      row++;
    }
    return row;
  }

  /** The last start in {@code [least, from]}, or else the row before those. */
  private int scanBack(int from, int least) {
    int row = from;
    while (row >= least && !startsRun(row)) {
      row--;
    }
    return row;
  }

  private int countStarts(int from, int to) {
    int count = 0;
    for (int position = first + from; position < first + to; position++) {
      count += leastChange - 1 - changes[position] >>> 31;
    }
    return count;
  }
}
