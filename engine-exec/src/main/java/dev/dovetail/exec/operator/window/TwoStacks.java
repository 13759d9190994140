package dev.dovetail.exec.operator.window;

import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.exec.accumulate.FloatingSums;
import dev.dovetail.exec.accumulate.Moments;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;

/**
 * Sums and moments of doubles, from which a row cannot be subtracted: rounding would linger, and an
 * infinity would spoil every later frame. The frame is split in two instead:
 *
 * <pre>
 *   start ......... middle ......... end
 *   a total for each    one running total
 *   suffix of these     of these
 * </pre>
 *
 * <p>A result joins one suffix with the running total. When the start passes the middle, the whole
 * frame becomes the front part, so each row is added at most twice.
 */
final class TwoStacks {
  private final Vector argument;
  private final AggregateFunction function;

  /** Whether a total is a count and a sum. Otherwise it is {@link Moments}. */
  private final boolean summing;

  private TwoStacks(Vector argument, AggregateFunction function) {
    this.argument = argument;
    this.function = function;
    this.summing = function == AggregateFunction.SUM || function == AggregateFunction.AVG;
  }

  static Vector evaluate(Slab slab, Frames frames, Vector argument, AggregateFunction function) {
    return new TwoStacks(argument, function).slide(slab, frames);
  }

  private Vector slide(Slab slab, Frames frames) {
    Vector out = slab.newVector();
    // The total of the k rows before the middle is at k * WIDTH; that of none stays zero.
    double[] suffixes = new double[Moments.WIDTH];
    double[] running = new double[Moments.WIDTH];
    double[] total = new double[Moments.WIDTH];
    int middle = 0;
    int end = 0;
    for (int row = 0; row < slab.size(); row++) {
      int start = frames.start(row);
      if (start > middle || frames.stepsBack(row)) {
        middle = start >= end ? start : frames.end(row);
        end = middle;
        Arrays.fill(running, 0);
        suffixes = slab.memory().grow(suffixes, (middle - start + 1L) * Moments.WIDTH);
        for (int k = 1; k <= middle - start; k++) {
          System.arraycopy(
              suffixes, (k - 1) * Moments.WIDTH, suffixes, k * Moments.WIDTH, Moments.WIDTH);
          add(suffixes, k * Moments.WIDTH, middle - k);
        }
      }
      for (; end < frames.end(row); end++) {
        add(running, 0, end);
      }
      int suffix = (middle - start) * Moments.WIDTH;
      if (summing) {
        writeSum(
            suffixes[suffix] + running[0],
            FloatingSums.add(suffixes[suffix + 1], running[1]),
            out,
            row,
            slab.size());
      } else {
        System.arraycopy(suffixes, suffix, total, 0, Moments.WIDTH);
        Moments.merge(total, 0, running, 0);
        Moments.write(function, total, 0, out, row, slab.size());
      }
    }
    return out;
  }

  private void add(double[] totals, int at, int row) {
    if (argument.isNull(row)) {
      return;
    }
    if (summing) {
      totals[at]++;
      totals[at + 1] = FloatingSums.add(totals[at + 1], argument.doubleAt(row));
    } else {
      Moments.add(totals, at, argument.doubleAt(row));
    }
  }

  private void writeSum(double terms, double sum, Vector out, int row, int count) {
    if (terms == 0) {
      out.writableNulls(count)[row] = true;
    } else {
      out.values()[row] =
          Double.doubleToRawLongBits(function == AggregateFunction.AVG ? sum / terms : sum);
    }
  }
}
