package dev.dovetail.exec.operator.window;

import dev.dovetail.core.plan.WindowFrame;
import dev.dovetail.exec.order.OrderKey;
import dev.dovetail.exec.order.Ties;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * The frame of each row, as the rows {@code [start, end)}. Both bounds normally only advance, which
 * is what lets aggregates slide. They step back when months are added to timestamps near the end of
 * a month, so users of a frame must cope with that, though not quickly.
 */
final class Frames {
  private final int[] starts;
  private final int[] ends;

  private Frames(int[] starts, int[] ends) {
    this.starts = starts;
    this.ends = ends;
  }

  Frames(WindowFrame frame, Partitions partitions) {
    starts = partitions.memory().newInts(partitions.size());
    ends = partitions.memory().newInts(partitions.size());
    locate(frame.unit(), frame.start(), false, partitions, starts);
    locate(frame.unit(), frame.end(), true, partitions, ends);
    partitions.forEachBlock((from, to) -> {
      for (int row = from; row < to; row++) {
        ends[row] = Math.max(starts[row], ends[row]);
      }
    });
  }

  /**
   * What EXCLUDE leaves of the frames: the rows before the excluded ones, under TIES the current
   * row, and the rows after them. Each piece advances as a frame does, and may be empty.
   */
  List<Frames> without(WindowFrame.Exclusion exclusion, Partitions partitions) {
    if (exclusion == WindowFrame.Exclusion.NO_OTHERS) {
      return List.of(this);
    }
    Frames current = partWithin(WindowFrame.Unit.ROWS, partitions);
    Frames excluded =
        exclusion == WindowFrame.Exclusion.CURRENT_ROW
            ? current
            : partWithin(WindowFrame.Unit.RANGE, partitions);
    Frames before = new Frames(starts, excluded.starts);
    Frames after = new Frames(excluded.ends, ends);
    return exclusion == WindowFrame.Exclusion.TIES
        ? List.of(before, current, after)
        : List.of(before, after);
  }

  /** The part of each frame that is CURRENT ROW in this unit: the row itself, or all its peers. */
  private Frames partWithin(WindowFrame.Unit unit, Partitions partitions) {
    WindowFrame.Bound current = new WindowFrame.Bound(WindowFrame.Edge.CURRENT_ROW, 0, null);
    Frames part = new Frames(new WindowFrame(unit, current, current), partitions);
    for (int row = 0; row < starts.length; row++) {
      part.starts[row] = Math.clamp(part.starts[row], starts[row], ends[row]);
      part.ends[row] = Math.clamp(part.ends[row], starts[row], ends[row]);
    }
    return part;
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
      WindowFrame.Unit unit,
      WindowFrame.Bound bound,
      boolean isEnd,
      Partitions partitions,
      int[] out) {
    Vector limits = bound.distance() == null ? null : limits(bound, isEnd, partitions);
    long rows =
        Math.min(bound.rows(), Integer.MAX_VALUE)
            * (bound.edge() == WindowFrame.Edge.PRECEDING ? -1 : 1);
    Vector keys = limits == null ? null : partitions.column(partitions.rangeKey().column());
    PeerGroups groups =
        unit == WindowFrame.Unit.GROUPS && rows != 0 ? new PeerGroups(partitions) : null;
    partitions.forEachPartition((start, end, from, to) -> {
      if (bound.edge() == WindowFrame.Edge.UNBOUNDED_PRECEDING) {
        Arrays.fill(out, from, to, start);
      } else if (bound.edge() == WindowFrame.Edge.UNBOUNDED_FOLLOWING) {
        Arrays.fill(out, from, to, end);
      } else if (unit == WindowFrame.Unit.ROWS) {
        long distance = rows + (isEnd ? 1 : 0);
        for (int row = from; row < to; row++) {
          out[row] = (int) Math.max(start, Math.min(end, row + distance));
        }
      } else if (groups != null) {
        for (int row = from; row < to; row++) {
          out[row] = Math.clamp(groups.startOfGroupFrom(row, rows + (isEnd ? 1 : 0)), start, end);
        }
      } else if (keys == null || limits == null) {
        byPeers(isEnd, partitions.peers(), from, to, out);
      } else {
        new ValueSearch(partitions.rangeKey(), keys, limits, isEnd)
            .locate(start, end, from, to, out);
      }
    });
  }

  /** For each row, the key at which a RANGE bound with a distance lies. */
  private static Vector limits(WindowFrame.Bound bound, boolean isEnd, Partitions partitions) {
    OrderKey key = partitions.rangeKey();
    boolean subtracts = (bound.edge() == WindowFrame.Edge.PRECEDING) != key.descending();
    Vector limits = partitions.newVector();
    new RangeLimits(
            partitions.column(key.column()),
            partitions.typeOf(key.column()),
            partitions.size(),
            subtracts,
            isEnd != key.descending())
        .compute(Objects.requireNonNull(Objects.requireNonNull(bound.distance()).value()), limits);
    return limits;
  }

  private static void byPeers(boolean isEnd, Ties peers, int from, int to, int[] out) {
    int bound = from;
    for (int row = from; row < to; row++) {
      if (row == from || peers.startsRun(row)) {
        bound = isEnd ? peers.endOf(row) : peers.startOf(row);
      }
      out[row] = bound;
    }
  }

  /** The runs of peers, numbered through all the partitions. The last start is the end of all. */
  private static final class PeerGroups {
    private final int[] groupOfRow;
    private final int[] starts;
    private int count;

    PeerGroups(Partitions partitions) {
      groupOfRow = partitions.memory().newInts(partitions.size());
      starts = partitions.memory().newInts(partitions.size() + 1L);
      for (int row = 0; row < partitions.size(); row++) {
        if (row == 0 || partitions.peers().startsRun(row)) {
          starts[count++] = row;
        }
        groupOfRow[row] = count - 1;
      }
      starts[count] = partitions.size();
    }

    /** The first row of the group that lies so many groups after this row's. */
    int startOfGroupFrom(int row, long distance) {
      return starts[Math.clamp(groupOfRow[row] + distance, 0, count)];
    }
  }

  /**
   * Finds where each row's limit lies among the keys. A NULL key has a NULL limit, which the key's
   * order places among the other NULLs.
   */
  private record ValueSearch(OrderKey order, Vector keys, Vector limits, boolean isEnd) {
    /**
     * The first row's bound is found by bisection, and each later one by stepping from the last.
     */
    void locate(int start, int end, int from, int to, int[] out) {
      int bound = start;
      for (int high = end; bound < high; ) {
        int middle = (bound + high) >>> 1;
        if (liesBeforeBound(middle, from)) {
          bound = middle + 1;
        } else {
          high = middle;
        }
      }
      for (int row = from; row < to; row++) {
        while (bound > start && !liesBeforeBound(bound - 1, row)) {
          bound--;
        }
        while (bound < end && liesBeforeBound(bound, row)) {
          bound++;
        }
        out[row] = bound;
      }
    }

    private boolean liesBeforeBound(int candidate, int row) {
      return order.compare(keys, candidate, limits, row) < (isEnd ? 1 : 0);
    }
  }
}
