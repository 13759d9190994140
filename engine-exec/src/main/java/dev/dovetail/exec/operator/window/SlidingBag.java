package dev.dovetail.exec.operator.window;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.order.ValueOrder;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * The values of a frame, in a structure from which a row can also be removed. Moving to the next
 * row's frame then costs only the rows that enter or leave, however wide the frames are.
 */
abstract class SlidingBag {
  final Partitions partitions;
  final Vector argument;

  /** The rows in the ascending order of their values, with NULLs last. */
  final int[] rowOfRank;

  /** How many values the bag holds. NULLs never enter it. */
  int size;

  SlidingBag(Partitions partitions, Vector argument, SqlType type) {
    this.partitions = partitions;
    this.argument = argument;
    this.rowOfRank = partitions.orderBy(argument, ValueOrder.of(type));
  }

  /** Adds the row's value if {@code change} is 1, and removes it if that is -1. */
  abstract void count(int row, int change);

  /** Calls the visitor with each row in turn, while the bag holds that row's frame. */
  final void slide(List<Frames> pieces, IntConsumer visitor) {
    int[] starts = new int[pieces.size()];
    int[] ends = new int[pieces.size()];
    for (int row = 0; row < partitions.size(); row++) {
      partitions.checkCancelled();
      for (int i = 0; i < starts.length; i++) {
        Frames piece = pieces.get(i);
        countAll(ends[i], piece.end(row), 1);
        countAll(piece.start(row), starts[i], 1);
        countAll(starts[i], piece.start(row), -1);
        countAll(piece.end(row), ends[i], -1);
        starts[i] = piece.start(row);
        ends[i] = piece.end(row);
      }
      visitor.accept(row);
    }
  }

  private void countAll(int from, int to, int change) {
    for (int row = from; row < to; row++) {
      if (!argument.isNull(row)) {
        size += change;
        count(row, change);
      }
    }
  }
}
