package dev.dovetail.exec.operator.join;

import dev.dovetail.exec.hash.ChainIndex;
import dev.dovetail.exec.order.OrderKey;
import dev.dovetail.exec.order.RowSorter;
import dev.dovetail.exec.order.SortedRows;
import dev.dovetail.exec.order.ValueOrder;
import dev.dovetail.exec.physical.PairSearch;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Doubles;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Brings any inequality, on any type, into one form: a pair can match only if the build row's
 * <em>code</em> is at least the probe row's <em>threshold</em>. Both are longs.
 *
 * <p>A value that fits a long stands for itself. Text and wider numbers are replaced by their rank
 * among the build side's values. For {@code <} and {@code <=} all bits are flipped, which reverses
 * the order, and a strict inequality adds one to the threshold.
 */
final class InequalityCodes {
  private final PairSearch.Inequality inequality;
  private final ValueOrder order;
  private final Vector values;
  private final int probeColumn;
  private final long flip;
  private final long[] codes;

  /** Where ranks are used, the build rows by ascending value, with NULLs last. */
  private final int @Nullable [] ranked;

  InequalityCodes(
      PairSearch.Inequality inequality,
      Rows rows,
      Layout probe,
      Layout build,
      OperatorContext context) {
    int column = build.indexOf(inequality.build());
    this.inequality = inequality;
    this.order = ValueOrder.of(inequality.build().type());
    this.values = rows.column(column);
    this.probeColumn = probe.indexOf(inequality.probe());
    this.flip = inequality.looksDown() ? -1 : 0;
    this.codes = context.memory().newLongs(rows.rowCount());
    if (order == ValueOrder.FLOATING || order.isOrderOfLongs(values)) {
      ranked = null;
      Arrays.setAll(codes, row -> plainCode(values, row));
    } else {
      List<OrderKey> ascending = List.of(new OrderKey(column, order, false, false));
      SortedRows sorted =
          RowSorter.sort(
              rows, ascending, 1, context.settings(), context.workers(), context.memory());
      ranked = sorted.order();
      long rank = 0;
      for (int i = 0; i < codes.length; i++) {
        rank = sorted.changes()[i] == SortedRows.NONE ? rank : i;
        codes[ranked[i]] = 2 * rank;
      }
    }
    long ofNull = inequality.nullMatches() ? Long.MAX_VALUE : Long.MIN_VALUE;
    Arrays.setAll(codes, row -> values.isNull(row) ? ofNull : codes[row] ^ flip);
  }

  /** The code of each build row. */
  long[] codes() {
    return codes;
  }

  /** Writes each probe row's threshold, and ends the chains of those that can match nothing. */
  void thresholds(Batch probe, int[] heads, long[] thresholds) {
    Vector vector = probe.column(probeColumn);
    for (int row = 0, end = probe.rowCount(); row < end; row++) {
      if (vector.isNull(row)) {
        thresholds[row] = Long.MIN_VALUE;
        heads[row] = inequality.nullMatches() ? heads[row] : ChainIndex.END;
      } else if (heads[row] != ChainIndex.END) {
        long code = (ranked == null ? plainCode(vector, row) : rank(ranked, vector, row)) ^ flip;
        // The two extremes also stand for the values beyond them, and so are never made stricter.
        boolean extreme = code == Long.MIN_VALUE || code == Long.MAX_VALUE;
        thresholds[row] = inequality.isStrict() && !extreme ? code + 1 : code;
      }
    }
  }

  private long plainCode(Vector vector, int row) {
    long value = vector.values()[row];
    if (order == ValueOrder.FLOATING) {
      return Doubles.sortable(value);
    }
    if (order == ValueOrder.EXACT && vector.highAt(row) != value >> 63) {
      return vector.highAt(row) < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    return value;
  }

  /** Ranks are even, so that a value which the build side lacks can fall between two. */
  private long rank(int[] sorted, Vector vector, int row) {
    int low = 0;
    int high = sorted.length;
    boolean present = false;
    while (low < high) {
      int middle = (low + high) >>> 1;
      int sign =
          values.isNull(sorted[middle]) ? 1 : order.compare(values, sorted[middle], vector, row);
      present |= sign == 0;
      if (sign < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return 2L * low - (present ? 0 : 1);
  }
}
