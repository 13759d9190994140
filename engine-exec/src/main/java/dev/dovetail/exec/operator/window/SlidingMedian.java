package dev.dovetail.exec.operator.window;

import dev.dovetail.exec.accumulate.Midpoint;
import dev.dovetail.exec.order.ValueOrder;
import dev.dovetail.exec.vector.Vector;

/**
 * MEDIAN. All the values are ranked once, and a Fenwick tree counts the ranks in the frame, so that
 * adding a row, removing one and finding the k-th smallest each take logarithmic time.
 */
final class SlidingMedian {
  private final Vector argument;
  private final int[] rowOfRank;
  private final int[] rankOfRow;
  private final int[] tree;
  private int present;

  private SlidingMedian(Partitions partitions, Vector argument) {
    this.argument = argument;
    this.rowOfRank = partitions.orderBy(argument, ValueOrder.FLOATING);
    this.rankOfRow = partitions.memory().newInts(partitions.size());
    this.tree = partitions.memory().newInts(partitions.size() + 1L);
    for (int rank = 0; rank < rowOfRank.length; rank++) {
      rankOfRow[rowOfRank[rank]] = rank;
    }
  }

  static Vector evaluate(Partitions partitions, Frames frames, Vector argument) {
    SlidingMedian frame = new SlidingMedian(partitions, argument);
    Vector out = partitions.newVector();
    long[] values = out.values();
    int start = 0;
    int end = 0;
    for (int row = 0; row < partitions.size(); row++) {
      partitions.checkCancelled();
      while (end < frames.end(row)) {
        frame.count(end++, 1);
      }
      while (start > frames.start(row)) {
        frame.count(--start, 1);
      }
      while (start < frames.start(row)) {
        frame.count(start++, -1);
      }
      while (end > frames.end(row)) {
        frame.count(--end, -1);
      }
      if (frame.present == 0) {
        out.writableNulls(partitions.size())[row] = true;
      } else {
        values[row] =
            frames.isSameAsPrevious(row)
                ? values[row - 1]
                : Double.doubleToRawLongBits(frame.median());
      }
    }
    return out;
  }

  private void count(int row, int change) {
    if (!argument.isNull(row)) {
      present += change;
      for (int node = rankOfRow[row] + 1; node > 0 && node < tree.length; node += node & -node) {
        tree[node] += change;
      }
    }
  }

  private double median() {
    return Midpoint.of(valueAfter((present - 1) / 2), valueAfter(present / 2));
  }

  /** The value that has {@code smaller} of the frame's values before it. */
  private double valueAfter(int smaller) {
    int rank = 0;
    int left = smaller;
    for (int step = Integer.highestOneBit(tree.length); step > 0; step >>= 1) {
      if (rank + step < tree.length && tree[rank + step] <= left) {
        rank += step;
        left -= tree[rank];
      }
    }
    return argument.doubleAt(rowOfRank[rank]);
  }
}
