package dev.dovetail.exec.operator.window;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.order.ValueOrder;
import dev.dovetail.exec.vector.Vector;
import java.util.List;

/**
 * Modes and distinct counts. The distinct values are numbered in ascending order, and each has a
 * count of its rows in the frame. For the mode, a tournament over those counts keeps the largest at
 * its root, so that a change takes logarithmic time.
 */
final class SlidingFrequencies extends SlidingBag {
  private final int[] valueOfRow;
  private final int[] rowOfValue;
  private final int[] counts;
  private int distinct;

  /** Node n holds the winner of nodes 2n and 2n + 1, and the values are the last nodes. */
  private int[] winners = {};

  private boolean greatestWinsTies;

  private SlidingFrequencies(Partitions partitions, Vector argument, SqlType type) {
    super(partitions, argument, type);
    valueOfRow = partitions.memory().newInts(partitions.size());
    rowOfValue = partitions.memory().newInts(partitions.size());
    ValueOrder order = ValueOrder.of(type);
    int values = 0;
    for (int row : rowOfRank) {
      if (!argument.isNull(row)) {
        if (values == 0 || order.compare(argument, rowOfValue[values - 1], argument, row) != 0) {
          rowOfValue[values++] = row;
        }
        valueOfRow[row] = values - 1;
      }
    }
    counts = partitions.memory().newInts(values);
  }

  static Vector countDistinct(
      Partitions partitions, List<Frames> pieces, Vector argument, SqlType type) {
    SlidingFrequencies bag = new SlidingFrequencies(partitions, argument, type);
    Vector out = partitions.newVector();
    bag.slide(pieces, row -> out.values()[row] = bag.distinct);
    return out;
  }

  static Vector mode(
      Partitions partitions,
      List<Frames> pieces,
      Vector argument,
      SqlType type,
      boolean greatestWinsTies) {
    SlidingFrequencies bag = new SlidingFrequencies(partitions, argument, type);
    bag.startTournament(greatestWinsTies);
    int[] picks = partitions.memory().newInts(partitions.size());
    bag.slide(pieces, row -> picks[row] = bag.size == 0 ? -1 : bag.rowOfValue[bag.winners[1]]);
    return partitions.pick(argument, picks);
  }

  private void startTournament(boolean greatest) {
    greatestWinsTies = greatest;
    winners = partitions.memory().newInts(2L * counts.length);
    for (int node = winners.length - 1; node > 0; node--) {
      winners[node] = node >= counts.length ? node - counts.length : winnerBelow(node);
    }
  }

  @Override
  void count(int row, int change) {
    int value = valueOfRow[row];
    distinct += Integer.signum(counts[value] + change) - Integer.signum(counts[value]);
    counts[value] += change;
    for (int node = (counts.length + value) / 2; winners.length > 0 && node > 0; node /= 2) {
      winners[node] = winnerBelow(node);
    }
  }

  private int winnerBelow(int node) {
    int left = winners[2 * node];
    int right = winners[2 * node + 1];
    if (counts[left] != counts[right]) {
      return counts[left] > counts[right] ? left : right;
    }
    return greatestWinsTies ? Math.max(left, right) : Math.min(left, right);
  }
}
