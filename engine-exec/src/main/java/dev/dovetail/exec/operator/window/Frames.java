package dev.dovetail.exec.operator.window;

import dev.dovetail.core.plan.WindowFrame;
import dev.dovetail.exec.order.OrderKey;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.Objects;

/**
 * The frame of each row of a slab, as the rows {@code [start, end)}. Both bounds normally only
 * advance, which is what lets aggregates slide. They step back when months are added to timestamps
 * near the end of a month, so users of a frame must cope with that, though not quickly.
 */
final class Frames {
  private final int[] starts;
  private final int[] ends;

  Frames(WindowFrame frame, Slab slab) {
    starts = slab.memory().newInts(slab.size());
    ends = slab.memory().newInts(slab.size());
    locate(frame.unit(), frame.start(), false, slab, starts);
    locate(frame.unit(), frame.end(), true, slab, ends);
    for (int row = 0; row < ends.length; row++) {
      ends[row] = Math.max(starts[row], ends[row]);
    }
  }

  int start(int row) {
    return starts[row];
  }

  int end(int row) {
    return ends[row];
  }

  boolean isSameAsPrevious(int row) {
    return row > 0 && starts[row] == starts[row - 1] && ends[row] == ends[row - 1];
  }

  boolean stepsBack(int row) {
    return row > 0 && (starts[row] < starts[row - 1] || ends[row] < ends[row - 1]);
  }

  private static void locate(
      WindowFrame.Unit unit, WindowFrame.Bound bound, boolean isEnd, Slab slab, int[] out) {
    Vector limits = bound.distance() == null ? null : limits(bound, isEnd, slab);
    long rows =
        Math.min(bound.rows(), Integer.MAX_VALUE)
            * (bound.edge() == WindowFrame.Edge.PRECEDING ? -1 : 1);
    for (int from = 0, to; from < slab.size(); from = to) {
      to = slab.endOfPartition(from);
      if (bound.edge() == WindowFrame.Edge.UNBOUNDED_PRECEDING) {
        Arrays.fill(out, from, to, from);
      } else if (bound.edge() == WindowFrame.Edge.UNBOUNDED_FOLLOWING) {
        Arrays.fill(out, from, to, to);
      } else if (unit == WindowFrame.Unit.ROWS) {
        byDistance(rows + (isEnd ? 1 : 0), from, to, out);
      } else if (limits == null) {
        byPeers(isEnd, slab, from, to, out);
      } else {
        byValue(limits, isEnd, slab, from, to, out);
      }
    }
  }

  /** For each row, the key at which a RANGE bound with a distance lies. */
  private static Vector limits(WindowFrame.Bound bound, boolean isEnd, Slab slab) {
    OrderKey key = slab.rangeKey();
    boolean subtracts = (bound.edge() == WindowFrame.Edge.PRECEDING) != key.descending();
    Vector limits = slab.newVector();
    new RangeLimits(
            slab.column(key.column()),
            slab.typeOf(key.column()),
            slab.size(),
            subtracts,
            isEnd != key.descending())
        .compute(Objects.requireNonNull(Objects.requireNonNull(bound.distance()).value()), limits);
    return limits;
  }

  private static void byDistance(long distance, int from, int to, int[] out) {
    for (int row = from; row < to; row++) {
      out[row] = (int) Math.max(from, Math.min(to, row + distance));
    }
  }

  private static void byPeers(boolean isEnd, Slab slab, int from, int to, int[] out) {
    int bound = from;
    for (int row = from; row < to; row++) {
      if (slab.startsPeers(row)) {
        bound = isEnd ? slab.endOfPeers(row) : row;
      }
      out[row] = bound;
    }
  }

  /** A NULL key has a NULL limit, which the key's order places among the other NULLs. */
  private static void byValue(
      Vector limits, boolean isEnd, Slab slab, int from, int to, int[] out) {
    OrderKey key = slab.rangeKey();
    Vector keys = slab.column(key.column());
    int passedBelow = isEnd ? 1 : 0;
    int bound = from;
    for (int row = from; row < to; row++) {
      while (bound > from && key.compare(keys, bound - 1, limits, row) >= passedBelow) {
        bound--;
      }
      while (bound < to && key.compare(keys, bound, limits, row) < passedBelow) {
        bound++;
      }
      out[row] = bound;
    }
  }
}
