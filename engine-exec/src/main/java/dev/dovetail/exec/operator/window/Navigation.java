package dev.dovetail.exec.operator.window;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.accumulate.TextJoiner;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import dev.dovetail.exec.vector.VectorBuilder;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** The functions that fetch values from other rows. */
final class Navigation {
  private Navigation() {}

  /** LAG if {@code direction} is -1, and LEAD if it is 1. */
  static Vector shift(Partitions partitions, List<Vector> arguments, int direction, SqlType type) {
    Vector value = arguments.get(0);
    Vector offset = arguments.get(1);
    Vector fallback = arguments.get(2);
    int size = partitions.size();
    int[] picks = partitions.memory().newInts(size);
    AtomicBoolean anyDefault = new AtomicBoolean();
    partitions.forEachPartition((start, end, from, to) -> {
      for (int row = from; row < to; row++) {
        long source = row + direction * Math.clamp(offset.values()[row], (long) -size, (long) size);
        boolean inside = source >= start && source < end;
        if (offset.isNull(row) || (!inside && fallback.isNull(row))) {
          picks[row] = -1;
        } else if (inside) {
          picks[row] = (int) source;
        } else {
          picks[row] = size;
          anyDefault.setPlain(true);
        }
      }
    });
    if (!anyDefault.get()) {
      return partitions.pick(value, picks);
    }
    // The defaults that are used go after the values, so that one gather serves both.
    Selection defaulted = new Selection();
    int defaults = 0;
    for (int row = 0; row < size; row++) {
      if (picks[row] == size) {
        defaulted.writable(defaults + 1)[defaults] = row;
        picks[row] += defaults++;
      }
    }
    Vector used = new Vector();
    used.gather(fallback, defaulted.rows(), defaults);
    VectorBuilder both = new VectorBuilder(type, partitions.memory());
    both.ensureCapacity((long) size + defaults);
    both.append(value, 0, size);
    both.append(used, 0, defaults);
    return partitions.pick(both.view(), picks);
  }

  /** FIRST_VALUE or LAST_VALUE. */
  static Vector edge(Partitions partitions, Frames frames, Vector value, boolean last) {
    int[] picks = partitions.memory().newInts(partitions.size());
    partitions.forEachBlock((from, to) -> {
      for (int row = from; row < to; row++) {
        picks[row] =
            frames.start(row) == frames.end(row)
                ? -1
                : last ? frames.end(row) - 1 : frames.start(row);
      }
    });
    return partitions.pick(value, picks);
  }

  static Vector nth(Partitions partitions, Frames frames, Vector value, Vector position) {
    int[] picks = partitions.memory().newInts(partitions.size());
    partitions.forEachBlock((from, to) -> {
      for (int row = from; row < to; row++) {
        long nth = position.isNull(row) ? Long.MAX_VALUE : position.values()[row];
        if (nth <= 0) {
          throw new SqlException(
              ErrorCode.INVALID_ARGUMENT, "nth_value counts from 1, not from " + nth);
        }
        picks[row] =
            nth > frames.end(row) - frames.start(row) ? -1 : frames.start(row) + (int) nth - 1;
      }
    });
    return partitions.pick(value, picks);
  }

  /** ANY_VALUE. */
  static Vector firstPresent(Partitions partitions, Frames frames, Vector value) {
    int[] next = nextPresent(partitions, value);
    int[] picks = partitions.memory().newInts(partitions.size());
    for (int row = 0; row < picks.length; row++) {
      int present = next[frames.start(row)];
      picks[row] = present < frames.end(row) ? present : -1;
    }
    return partitions.pick(value, picks);
  }

  /** STRING_AGG. Rows with the same frame share one string. */
  static Vector join(Partitions partitions, Frames frames, Vector text, Vector separator) {
    int[] next = nextPresent(partitions, text);
    Vector out = partitions.newVector();
    long[] codes = out.values();
    StringPool joined = new StringPool(partitions.memory());
    out.useStrings(joined);
    for (int row = 0; row < partitions.size(); row++) {
      if (next[frames.start(row)] >= frames.end(row)) {
        out.writableNulls(partitions.size())[row] = true;
      } else if (frames.isSameAsPrevious(row)) {
        codes[row] = codes[row - 1];
      } else {
        partitions.checkCancelled();
        TextJoiner joiner = new TextJoiner(joined);
        for (int part = next[frames.start(row)]; part < frames.end(row); part = next[part + 1]) {
          joiner.add(text, separator, part);
        }
        codes[row] = joiner.finish();
      }
    }
    return out;
  }

  /** For each row and the end, the first row from there on that is not NULL, or the end. */
  private static int[] nextPresent(Partitions partitions, Vector value) {
    int[] next = partitions.memory().newInts(partitions.size() + 1L);
    next[partitions.size()] = partitions.size();
    for (int row = partitions.size() - 1; row >= 0; row--) {
      next[row] = value.isNull(row) ? next[row + 1] : row;
    }
    return next;
  }
}
