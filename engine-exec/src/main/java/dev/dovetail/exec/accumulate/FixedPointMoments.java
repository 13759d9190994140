package dev.dovetail.exec.accumulate;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;

/**
 * The fast path of {@link Moments}, for groups of many rows. Adding a double exactly takes a dozen
 * operations and a test, but adding an integer takes one. So values and their products are cut into
 * integers of 50 bits, called limbs, whose units are the same for all rows:
 *
 * <pre>
 *   value below 2^E      = limb0 * 2^(E-50) + limb1 * 2^(E-100)
 *   product below 2^P    = limb0 * 2^(P-50) + limb1 * 2^(P-100) + limb2 * 2^(P-150)
 * </pre>
 *
 * <p>Nothing is lost if each value is 0 or at least 2^(E-23). Other rows are left to the general
 * path. A group's limbs move to its {@link DoubleTotals} before they could overflow.
 */
final class FixedPointMoments {
  /** The most rows to add at once. Limbs hold 4,096, and are moved on when they hold 3,072. */
  static final int MOST_ROWS = 1024;

  private static final int FULL = 3072;
  private static final int LIMB_BITS = 50;
  private static final int RANGE_BITS = 23;

  /** Within these exponents, no product and no unit overflows or underflows. */
  private static final int LARGEST_EXPONENT = 400;

  private final DoubleTotals totals;
  private final MemoryAccount memory;

  /** For each argument, E. It only rises. */
  private final int[] exponents;

  /** By group: its number of rows, two limbs for each argument, and three for each product. */
  private long[] limbs = {};

  private final int stride;
  private int groups;

  FixedPointMoments(int arguments, DoubleTotals totals, MemoryAccount memory) {
    this.totals = totals;
    this.memory = memory;
    this.exponents = new int[arguments];
    Arrays.fill(exponents, -LARGEST_EXPONENT);
    this.stride = productLimb(arguments, 0);
  }

  private static int valueLimb(int argument) {
    return 1 + 2 * argument;
  }

  private int productLimb(int a, int b) {
    return valueLimb(exponents.length) + 3 * (a * (a + 1) / 2 + b);
  }

  /** Flags the rows whose value of this argument cannot be added here. Returns whether any is. */
  boolean flagMisfits(int argument, long[] values, int from, int to, boolean[] misfits) {
    long least = Double.doubleToRawLongBits(Math.scalb(1.0, exponents[argument] - RANGE_BITS));
    long limit = Double.doubleToRawLongBits(Math.scalb(1.0, exponents[argument]));
    boolean any = false;
    for (int row = from; row < to; row++) {
      // Without their signs, the bits of doubles order as longs. Taking one off puts zero last.
      long size = values[row] & Long.MAX_VALUE;
      if (size >= limit || ((size - 1) & Long.MAX_VALUE) < least - 1) {
        misfits[row] = true;
        any = true;
      }
    }
    return any;
  }

  /** Makes room for values as large as this one from now on, unless it is extreme. */
  void widenFor(int argument, double value) {
    int exponent = Math.getExponent(value);
    if (exponent >= exponents[argument] && exponent < LARGEST_EXPONENT) {
      settle();
      exponents[argument] = exponent + 2;
    }
  }

  /** Adds rows that all fit, to groups that are all below {@code groupCount}. */
  void add(Vector[] arguments, int[] groupOfRow, int from, int to, int groupCount) {
    groups = Math.max(groups, groupCount);
    limbs = memory.grow(limbs, (long) groups * stride);
    for (int row = from; row < to; row++) {
      if (++limbs[groupOfRow[row] * stride] == FULL) {
        settle(groupOfRow[row]);
        limbs[groupOfRow[row] * stride] = 1;
      }
    }
    for (int a = 0; a < arguments.length; a++) {
      addValues(a, arguments[a].values(), groupOfRow, from, to);
      for (int b = 0; b <= a; b++) {
        addProducts(a, b, arguments[a].values(), arguments[b].values(), groupOfRow, from, to);
      }
    }
  }

  /**
   * A number whose last place is the unit of a limb. Adding it rounds a term to whole units, and
   * leaves their number in the low bits of the sum.
   */
  private static double rounder(int exponent, int limb) {
    return Math.scalb(0x1.8p52, exponent - LIMB_BITS * (limb + 1));
  }

  private static long units(double rounded, double rounder) {
    return Double.doubleToRawLongBits(rounded) - Double.doubleToRawLongBits(rounder);
  }

  private void addValues(int argument, long[] values, int[] groupOfRow, int from, int to) {
    long[] sums = limbs;
    int width = stride;
    int first = valueLimb(argument);
    double coarse = rounder(exponents[argument], 0);
    double fine = rounder(exponents[argument], 1);
    for (int row = from; row < to; row++) {
      double value = Double.longBitsToDouble(values[row]);
      double head = value + coarse;
      int at = groupOfRow[row] * width + first;
      sums[at] += units(head, coarse);
      sums[at + 1] += units(value - (head - coarse) + fine, fine);
    }
  }

  private void addProducts(
      int a, int b, long[] left, long[] right, int[] groupOfRow, int from, int to) {
    long[] sums = limbs;
    int width = stride;
    int first = productLimb(a, b);
    double coarse = rounder(exponents[a] + exponents[b], 0);
    double middle = rounder(exponents[a] + exponents[b], 1);
    double fine = rounder(exponents[a] + exponents[b], 2);
    for (int row = from; row < to; row++) {
      double x = Double.longBitsToDouble(left[row]);
      double y = Double.longBitsToDouble(right[row]);
      double product = x * y;
      double error = Math.fma(x, y, -product);
      double head = product + coarse;
      double rest = product - (head - coarse);
      double restHead = rest + middle;
      double errorHead = error + middle;
      double tail = (rest - (restHead - middle)) + (error - (errorHead - middle));
      int at = groupOfRow[row] * width + first;
      sums[at] += units(head, coarse);
      sums[at + 1] += units(restHead, middle) + units(errorHead, middle);
      sums[at + 2] += units(tail + fine, fine);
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
    limbs[group * stride] = 0;
    for (int a = 0; a < exponents.length; a++) {
      for (int limb = 0; limb < 2; limb++) {
        move(group, valueLimb(a) + limb, exponents[a] - LIMB_BITS * (limb + 1), a);
      }
      for (int b = 0; b <= a; b++) {
        int sum = Moments.productSum(exponents.length, a, b);
        for (int limb = 0; limb < 3; limb++) {
          move(
              group,
              productLimb(a, b) + limb,
              exponents[a] + exponents[b] - LIMB_BITS * (limb + 1),
              limb == 0 ? sum : sum + 1);
        }
      }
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
