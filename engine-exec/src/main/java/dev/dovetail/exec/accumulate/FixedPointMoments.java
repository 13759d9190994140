package dev.dovetail.exec.accumulate;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The fast path of {@link Moments}, for groups of many rows. Adding a double exactly takes a dozen
 * operations and a test, but adding an integer takes one. So each argument is scaled to below 1 by
 * a power of two, and values and products are cut into integers, called limbs:
 *
 * <pre>
 *   value   = limb0 * 2^-50 + limb1 * 2^-75
 *   product = limb0 * 2^-50 + limb1 * 2^-100 + limb2 * 2^-150
 * </pre>
 *
 * <p>Nothing is lost if each scaled value is 0 or at least 2^-23. Other rows are left to the
 * general path. A group's limbs move to its {@link DoubleTotals} before they could overflow.
 *
 * <p>The last limb is not computed for each row. Its cell adds up the whole value or product, in
 * that limb's units, and is allowed to wrap round. For a product that takes one multiplication of
 * longs. Taking the other limbs away, with the same wrapping, leaves the sum of the last limbs,
 * which is right because it is known to fit a long.
 */
final class FixedPointMoments {
  private static final int LIMB_BITS = 50;
  private static final int ROWS_THAT_FIT = 1 << (62 - LIMB_BITS);
  private static final int VALUE_BITS = 75;
  private static final double LEAST_SCALED = 0x1p-23;

  /** Within these exponents, the unit of no limb overflows or underflows. */
  private static final int LARGEST_EXPONENT = 400;

  // The last places of these are 2^-50, 2^-75 and 2^-100. Adding one rounds a term to that unit,
  // and the bits of the sum are then the constant's bits plus the number of units.
  private static final double COARSE = 0x1.8p2;
  private static final double FINE = 0x1.8p-23;
  private static final double FINEST = 0x1.8p-48;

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
    misfits.writable(count);
    misfits.setCount(0);
    for (int row = addUntilFull(arguments, skipped, groupOfRow, 0, count, misfits);
        row < count;
        row = addUntilFull(arguments, skipped, groupOfRow, row + 1, count, misfits)) {
      settle(groupOfRow[row]);
    }
  }

  /**
   * Returns the first row that fills its group's limbs, or else {@code count}. A loop without calls
   * compiles to better code.
   */
  private int addUntilFull(
      Vector[] arguments,
      boolean @Nullable [] skipped,
      int[] groupOfRow,
      int from,
      int count,
      Selection misfits) {
    long[] sums = limbs;
    int width = stride;
    long[] xs = arguments[0].values();
    long[] ys = arguments[arguments.length - 1].values();
    double xScale = Math.scalb(1.0, -exponents[0]);
    double yScale = Math.scalb(1.0, -exponents[arguments.length - 1]);
    int[] left = misfits.rows();
    int leftCount = misfits.count();
    int row = from;
    for (; row < count; row++) {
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
      long wholeX = addValue(sums, at + X, x);
      addProduct(sums, at + XX, x, x, wholeX * wholeX);
      if (width == END) {
        long wholeY = addValue(sums, at + Y, y);
        addProduct(sums, at + XY, x, y, wholeX * wholeY);
        addProduct(sums, at + YY, y, y, wholeY * wholeY);
      }
      if (++sums[at + ROWS] == ROWS_THAT_FIT) {
        break;
      }
    }
    misfits.setCount(leftCount);
    return row;
  }

  private static boolean fits(double scaled, long originalBits) {
    return Math.abs(scaled) < 1 && (Math.abs(scaled) >= LEAST_SCALED || originalBits == 0);
  }

  /** Returns the low 64 bits of the value in units of 2^-75. */
  private static long addValue(long[] sums, int at, double value) {
    double head = value + COARSE;
    // The shift pushes out all the bits that are COARSE's own.
    long whole =
        (bits(head) << (VALUE_BITS - LIMB_BITS))
            + (bits(value - (head - COARSE) + FINE) - bits(FINE));
    sums[at] += bits(head);
    sums[at + 1] += whole;
    return whole;
  }

  /** A fused multiplication does not round the product, so it finds what the first limb lacks. */
  private static void addProduct(long[] sums, int at, double x, double y, long whole) {
    double head = Math.fma(x, y, COARSE);
    sums[at] += bits(head);
    sums[at + 1] += bits(Math.fma(x, y, COARSE - head) + FINEST);
    sums[at + 2] += whole;
  }

  private static long bits(double value) {
    return Double.doubleToRawLongBits(value);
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
    long rows = limbs[group * stride + ROWS];
    if (rows == 0) {
      return;
    }
    totals.addCount(group, rows);
    settleValue(group, rows, X, 0);
    settleProduct(group, rows, XX, 0, 0);
    if (stride == END) {
      settleValue(group, rows, Y, 1);
      settleProduct(group, rows, XY, 1, 0);
      settleProduct(group, rows, YY, 1, 1);
    }
    Arrays.fill(limbs, group * stride, (group + 1) * stride, 0);
  }

  private void settleValue(int group, long rows, int first, int argument) {
    int at = group * stride + first;
    long limb0 = limbs[at] - rows * bits(COARSE);
    long limb1 = limbs[at + 1] - (limb0 << (VALUE_BITS - LIMB_BITS));
    addToTotal(group, argument, limb0, exponents[argument] - LIMB_BITS);
    addToTotal(group, argument, limb1, exponents[argument] - VALUE_BITS);
  }

  /** The finer limbs go to the sum of the products' rounding errors, which has room for them. */
  private void settleProduct(int group, long rows, int first, int a, int b) {
    int at = group * stride + first;
    long limb0 = limbs[at] - rows * bits(COARSE);
    long limb1 = limbs[at + 1] - rows * bits(FINEST);
    // The first limb lies wholly above the 64 bits that were kept.
    long limb2 = limbs[at + 2] - (limb1 << LIMB_BITS);
    int sum = Moments.productSum(exponents.length, a, b);
    int exponent = exponents[a] + exponents[b];
    addToTotal(group, sum, limb0, exponent - LIMB_BITS);
    addToTotal(group, sum + 1, limb1, exponent - 2 * LIMB_BITS);
    addToTotal(group, sum + 1, limb2, exponent - 3 * LIMB_BITS);
  }

  private void addToTotal(int group, int sum, long units, int unitExponent) {
    if (units != 0) {
      double head = (double) units;
      totals.addLoneTerm(group, sum, Math.scalb(head, unitExponent));
      totals.addLoneTerm(group, sum, Math.scalb((double) (units - (long) head), unitExponent));
    }
  }
}
