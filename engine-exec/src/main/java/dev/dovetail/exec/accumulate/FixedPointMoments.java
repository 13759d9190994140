package dev.dovetail.exec.accumulate;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The fast path of {@link Moments}, for groups of many rows. Adding a double exactly takes a dozen
 * operations and a test, but adding an integer takes one. So each argument is scaled to below 1 by
 * a power of two, and values and products are cut into integers of 50 bits, called limbs:
 *
 * <pre>
 *   value   = limb0 * 2^-50 + limb1 * 2^-100
 *   product = limb0 * 2^-50 + limb1 * 2^-100 + limb2 * 2^-150
 * </pre>
 *
 * <p>Nothing is lost if each scaled value is 0 or at least 2^-23. Other rows are left to the
 * general path. A group's limbs move to its {@link DoubleTotals} before they could overflow.
 */
final class FixedPointMoments {
  private static final int LIMB_BITS = 50;
  private static final int ROWS_THAT_FIT = 1 << (62 - LIMB_BITS);
  private static final double LEAST_SCALED = 0x1p-23;

  /** Within these exponents, the unit of no limb overflows or underflows. */
  private static final int LARGEST_EXPONENT = 400;

  // The last place of each of these is the unit of a limb. Adding one rounds a term to whole units,
  // and leaves their number in the low bits of the sum.
  private static final double COARSE = 0x1.8p2;
  private static final double MIDDLE = 0x1.8p-48;
  private static final double FINE = 0x1.8p-98;

  // Where a group's number of rows and its limbs lie. One argument needs only those before Y.
  private static final int ROWS = 0;
  private static final int X = 1;
  private static final int XX = 3;
  private static final int Y = 6;
  private static final int XY = 8;
  private static final int YY = 11;
  private static final int END = 14;

  private final DoubleTotals totals;
  private final MemoryAccount memory;
  private final int stride;

  /** For each argument, the power of two that it is divided by. It only rises. */
  private final int[] exponents;

  private long[] limbs = {};
  private int groups;

  /** There are one or two arguments. */
  FixedPointMoments(int arguments, DoubleTotals totals, MemoryAccount memory) {
    this.totals = totals;
    this.memory = memory;
    this.stride = arguments == 1 ? Y : END;
    this.exponents = new int[arguments];
    Arrays.fill(exponents, -LARGEST_EXPONENT);
  }

  /** Adds the rows that fit, to groups below {@code groupCount}, and lists those that do not. */
  void add(
      Vector[] arguments,
      boolean @Nullable [] skipped,
      int[] groupOfRow,
      int count,
      int groupCount,
      Selection misfits) {
    groups = Math.max(groups, groupCount);
    limbs = memory.grow(limbs, (long) groups * stride);
    long[] sums = limbs;
    int width = stride;
    long[] xs = arguments[0].values();
    long[] ys = arguments[arguments.length - 1].values();
    double xScale = Math.scalb(1.0, -exponents[0]);
    double yScale = Math.scalb(1.0, -exponents[arguments.length - 1]);
    int[] left = misfits.writable(count);
    int leftCount = 0;
    for (int row = 0; row < count; row++) {
      if (skipped != null && skipped[row]) {
        continue;
      }
      double x = Double.longBitsToDouble(xs[row]) * xScale;
      double y = Double.longBitsToDouble(ys[row]) * yScale;
      if (!fits(x, xs[row]) || !fits(y, ys[row])) {
        left[leftCount++] = row;
        continue;
      }
      int at = groupOfRow[row] * width;
      addValue(sums, at + X, x);
      addProduct(sums, at + XX, x, x);
      if (width == END) {
        addValue(sums, at + Y, y);
        addProduct(sums, at + XY, x, y);
        addProduct(sums, at + YY, y, y);
      }
      if (++sums[at + ROWS] == ROWS_THAT_FIT) {
        settle(groupOfRow[row]);
      }
    }
    misfits.setCount(leftCount);
  }

  private static boolean fits(double scaled, long originalBits) {
    return Math.abs(scaled) < 1 && (Math.abs(scaled) >= LEAST_SCALED || originalBits == 0);
  }

  private static void addValue(long[] sums, int at, double value) {
    double head = value + COARSE;
    sums[at] += units(head, COARSE);
    sums[at + 1] += units(value - (head - COARSE) + MIDDLE, MIDDLE);
  }

  /** The exact product is the rounded one plus an error, which a fused multiplication finds. */
  private static void addProduct(long[] sums, int at, double x, double y) {
    double product = x * y;
    double error = Math.fma(x, y, -product);
    double head = product + COARSE;
    double rest = product - (head - COARSE);
    double errorHead = error + MIDDLE;
    double tail = error - (errorHead - MIDDLE);
    sums[at] += units(head, COARSE);
    // A product that is not 0 is at least 2^-46, so its rest is a whole number of middle units.
    sums[at + 1] += units(errorHead + rest, MIDDLE);
    sums[at + 2] += units(tail + FINE, FINE);
  }

  private static long units(double rounded, double rounder) {
    return Double.doubleToRawLongBits(rounded) - Double.doubleToRawLongBits(rounder);
  }

  /** Makes room for values as large as this one from now on, unless it is extreme. */
  void widenFor(int argument, double value) {
    int exponent = Math.getExponent(value);
    if (exponent >= exponents[argument] && exponent < LARGEST_EXPONENT) {
      settle();
      exponents[argument] = exponent + 2;
    }
  }

  /** Moves all limbs to the totals. Several threads may be about to read those. */
  synchronized void settle() {
    for (int group = 0; group < groups; group++) {
      settle(group);
    }
    groups = 0;
  }

  private void settle(int group) {
    totals.addCount(group, limbs[group * stride + ROWS]);
    limbs[group * stride + ROWS] = 0;
    settleValue(group, X, 0);
    settleProduct(group, XX, 0, 0);
    if (stride == END) {
      settleValue(group, Y, 1);
      settleProduct(group, XY, 1, 0);
      settleProduct(group, YY, 1, 1);
    }
  }

  private void settleValue(int group, int first, int argument) {
    for (int limb = 0; limb < 2; limb++) {
      move(group, first + limb, exponents[argument] - LIMB_BITS * (limb + 1), argument);
    }
  }

  /** The finer limbs go to the sum of the products' rounding errors, which has room for them. */
  private void settleProduct(int group, int first, int a, int b) {
    int sum = Moments.productSum(exponents.length, a, b);
    for (int limb = 0; limb < 3; limb++) {
      move(
          group,
          first + limb,
          exponents[a] + exponents[b] - LIMB_BITS * (limb + 1),
          limb == 0 ? sum : sum + 1);
    }
  }

  private void move(int group, int limb, int unitExponent, int sum) {
    long units = limbs[group * stride + limb];
    if (units != 0) {
      limbs[group * stride + limb] = 0;
      double head = (double) units;
      totals.addLoneTerm(group, sum, Math.scalb(head, unitExponent));
      totals.addLoneTerm(group, sum, Math.scalb((double) (units - (long) head), unitExponent));
    }
  }
}
