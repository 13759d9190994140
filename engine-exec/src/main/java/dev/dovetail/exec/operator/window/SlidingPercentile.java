package dev.dovetail.exec.operator.window;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.accumulate.Percentile;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.Objects;

/**
 * Percentiles. All the values are ranked once, and a Fenwick tree counts the ranks in the frame, so
 * that adding a row, removing one and finding the k-th smallest each take logarithmic time.
 */
final class SlidingPercentile extends SlidingBag {
  private final int[] rankOfRow;
  private final int[] tree;

  /** Whether a row has entered or left since the last result. */
  private boolean changed = true;

  private SlidingPercentile(Partitions partitions, Vector argument, SqlType type) {
    super(partitions, argument, type);
    this.rankOfRow = partitions.memory().newInts(partitions.size());
    this.tree = partitions.memory().newInts(partitions.size() + 1L);
    for (int rank = 0; rank < rowOfRank.length; rank++) {
      rankOfRow[rowOfRank[rank]] = rank;
    }
  }

  static Vector evaluate(
      Partitions partitions,
      List<Frames> pieces,
      Vector argument,
      SqlType type,
      Percentile percentile) {
    SlidingPercentile bag = new SlidingPercentile(partitions, argument, type);
    int[] firsts = partitions.memory().newInts(partitions.size());
    int[] seconds = partitions.memory().newInts(partitions.size());
    int[] sizes = partitions.memory().newInts(partitions.size());
    bag.slide(
        pieces,
        row -> {
          int first = percentile.firstRank(bag.size);
          int second = percentile.secondRank(bag.size);
          sizes[row] = bag.size;
          firsts[row] = !bag.changed ? firsts[row - 1] : bag.size == 0 ? -1 : bag.rowAt(first);
          seconds[row] =
              !bag.changed
                  ? seconds[row - 1]
                  : bag.size == 0 || first == second ? -1 : bag.rowAt(second);
          bag.changed = false;
        });
    Vector results = partitions.pick(argument, firsts);
    for (int row = 0; row < seconds.length; row++) {
      if (seconds[row] >= 0 && type.equals(SqlType.INTERVAL)) {
        Object between =
            percentile.between(
                Objects.requireNonNull(Boxing.get(results, row, type)),
                Objects.requireNonNull(Boxing.get(argument, seconds[row], type)),
                sizes[row],
                type);
        results.writableHigh(seconds.length)[row] = Boxing.high(between);
        results.values()[row] = Boxing.low(between);
      } else if (seconds[row] >= 0) {
        results.values()[row] =
            percentile.between(
                results.values()[row], argument.values()[seconds[row]], sizes[row], type);
      }
    }
    return results;
  }

  @Override
  void count(int row, int change) {
    changed = true;
    for (int node = rankOfRow[row] + 1; node > 0 && node < tree.length; node += node & -node) {
      tree[node] += change;
    }
  }

  /** The row whose value has {@code smaller} of the frame's values before it. */
  private int rowAt(int smaller) {
    int rank = 0;
    int left = smaller;
    for (int step = Integer.highestOneBit(tree.length); step > 0; step >>= 1) {
      if (rank + step < tree.length && tree[rank + step] <= left) {
        rank += step;
        left -= tree[rank];
      }
    }
    return rowOfRank[rank];
  }
}
