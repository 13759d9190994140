package dev.dovetail.exec.operator.window;

import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.exec.accumulate.TextJoiner;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import dev.dovetail.exec.vector.VectorBuilder;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** The functions that fetch values from other rows. */
final class Navigation {
  private Navigation() {}

  /** LAG if {@code direction} is -1, and LEAD if it is 1. */
  static Vector shift(
      Partitions partitions, WindowCall call, List<Vector> arguments, int direction) {
    Vector value = arguments.get(0);
    Candidates candidates = new Candidates(partitions, value, call.frame().ignoresNulls());
    Vector offset = arguments.size() > 1 ? arguments.get(1) : null;
    Vector fallback = arguments.size() > 2 ? arguments.get(2) : null;
    int size = partitions.size();
    int[] picks = partitions.memory().newInts(size);
    AtomicBoolean anyDefault = new AtomicBoolean();
    partitions.forEachPartition((start, end, from, to) -> {
      for (int row = from; row < to; row++) {
        long distance =
            offset == null ? 1 : Math.clamp(offset.values()[row], (long) -size, (long) size);
        long source = candidates.rowAway(row, direction * distance);
        boolean inside = source >= start && source < end;
        if ((offset != null && offset.isNull(row))
            || (!inside && (fallback == null || fallback.isNull(row)))) {
          picks[row] = -1;
        } else if (inside) {
          picks[row] = (int) source;
        } else {
          picks[row] = size;
          anyDefault.setPlain(true);
        }
      }
    });
    if (fallback == null || !anyDefault.get()) {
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
    VectorBuilder both = new VectorBuilder(call.column().type(), partitions.memory());
    both.ensureCapacity((long) size + defaults);
    both.append(value, 0, size);
    both.append(used, 0, defaults);
    return partitions.pick(both.view(), picks);
  }

  /** The value at a position in each frame, which counts from 1, or from -1 at the frame's end. */
  static Vector nth(
      Partitions partitions,
      List<Frames> pieces,
      Vector value,
      boolean ignoresNulls,
      IntToLongFunction position) {
    Candidates candidates = new Candidates(partitions, value, ignoresNulls);
    int[] picks = partitions.memory().newInts(partitions.size());
    partitions.forEachBlock((from, to) -> {
      for (int row = from; row < to; row++) {
        long nth = position.applyAsLong(row);
        long left = Math.abs(nth);
        picks[row] = -1;
        for (int i = 0; left > 0 && i < pieces.size(); i++) {
          Frames piece = pieces.get(nth > 0 ? i : pieces.size() - 1 - i);
          int first = candidates.before(piece.start(row));
          int end = candidates.before(piece.end(row));
          if (left <= end - first) {
            picks[row] = candidates.row(nth > 0 ? first + (int) left - 1 : end - (int) left);
          }
          left -= end - first;
        }
      }
    });
    return partitions.pick(value, picks);
  }

  /** STRING_AGG. Rows with the same frame share one string. */
  static Vector join(Partitions partitions, List<Frames> pieces, Vector text, Vector separator) {
    Candidates present = new Candidates(partitions, text, true);
    Vector out = partitions.newVector();
    long[] codes = out.values();
    StringPool joined = new StringPool(partitions.memory());
    out.useStrings(joined);
    for (int row = 0; row < partitions.size(); row++) {
      boolean isEmpty = true;
      boolean isRepeated = true;
      for (Frames piece : pieces) {
        isEmpty &= present.before(piece.start(row)) == present.before(piece.end(row));
        isRepeated &= piece.isSameAsPrevious(row);
      }
      if (isEmpty) {
        out.writableNulls(partitions.size())[row] = true;
      } else if (isRepeated) {
        codes[row] = codes[row - 1];
      } else {
        partitions.checkCancelled();
        TextJoiner joiner = new TextJoiner(joined);
        for (Frames piece : pieces) {
          for (int i = present.before(piece.start(row)); i < present.before(piece.end(row)); i++) {
            joiner.add(text, separator, present.row(i));
          }
        }
        codes[row] = joiner.finish();
      }
    }
    return out;
  }

  /**
   * The rows that a function may fetch, numbered from 0. If those with NULLs are left out, two
   * tables translate between rows and numbers, so that any run of NULLs is skipped in one step.
   */
  private static final class Candidates {
    private final int size;
    private int @Nullable [] numberBefore;
    private int @Nullable [] rows;

    Candidates(Partitions partitions, Vector value, boolean ignoresNulls) {
      size = partitions.size();
      if (ignoresNulls && value.nulls() != null) {
        numberBefore = partitions.memory().newInts(size + 1L);
        rows = partitions.memory().newInts(size);
        for (int row = 0; row < size; row++) {
          rows[numberBefore[row]] = row;
          numberBefore[row + 1] = numberBefore[row] + (value.isNull(row) ? 0 : 1);
        }
      }
    }

    /** How many candidates lie before this row. */
    int before(int row) {
      return numberBefore == null ? row : numberBefore[row];
    }

    int row(int number) {
      return rows == null ? number : rows[number];
    }

    /** The row so many candidates after this one, or before it if negative; -1 if there is none. */
    int rowAway(int row, long distance) {
      if (distance == 0) {
        return row;
      }
      long number = distance + (distance < 0 ? before(row) : before(row + 1) - 1);
      return number >= 0 && number < before(size) ? row((int) number) : -1;
    }
  }
}
