package dev.dovetail.exec.operator.window;

import dev.dovetail.exec.order.ValueOrder;
import dev.dovetail.exec.vector.Vector;

/**
 * MIN and MAX. A queue holds the frame's rows that no later row beats, so the best is at its head,
 * and each row enters and leaves it once.
 */
final class SlidingExtreme {
  private SlidingExtreme() {}

  static Vector evaluate(
      Partitions partitions, Frames frames, Vector argument, ValueOrder order, boolean maximum) {
    int direction = maximum ? 1 : -1;
    int[] picks = partitions.memory().newInts(partitions.size());
    int[] queue = partitions.memory().newInts(partitions.size());
    int head = 0;
    int tail = 0;
    int end = 0;
    for (int row = 0; row < picks.length; row++) {
      if (frames.start(row) >= end || frames.stepsBack(row)) {
        head = 0;
        tail = 0;
        end = frames.start(row);
      }
      for (; end < frames.end(row); end++) {
        if (!argument.isNull(end)) {
          while (tail > head
              && direction * order.compare(argument, end, argument, queue[tail - 1]) >= 0) {
            tail--;
          }
          queue[tail++] = end;
        }
      }
      while (head < tail && queue[head] < frames.start(row)) {
        head++;
      }
      picks[row] = head < tail ? queue[head] : -1;
    }
    return partitions.pick(argument, picks);
  }
}
