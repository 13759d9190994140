package dev.dovetail.exec.kernel;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/**
 * Signed 128-bit integers as two longs, a signed upper half and an unsigned lower one. The lower
 * half of a sum, difference or product is Java's own wrapping result, so only upper halves need
 * methods. Two values of 38 digits may wrap when added, but never back into 38 digits.
 */
public final class Int128 {
  private static final int MAX_DIGITS = 38;
  private static final long[] POWER_HIGH = new long[MAX_DIGITS + 1];
  private static final long[] POWER_LOW = new long[MAX_DIGITS + 1];

  /** Integers up to this size, and powers of ten up to the next, are exact as doubles. */
  private static final long EXACT_IN_DOUBLE = 1L << 53;

  private static final int EXACT_POWER_IN_DOUBLE = 22;
  private static final double[] DOUBLE_POWERS = new double[MAX_DIGITS + 1];

  static {
    for (int digits = 0; digits <= MAX_DIGITS; digits++) {
      BigInteger power = BigInteger.TEN.pow(digits);
      POWER_HIGH[digits] = high(power);
      POWER_LOW[digits] = power.longValue();
      DOUBLE_POWERS[digits] = power.doubleValue();
    }
  }

  private Int128() {}

  /** Ten to a power of at most 38: all of it up to 18, and its lower half beyond. */
  public static long powerOfTen(int exponent) {
    return POWER_LOW[exponent];
  }

  /** Ten to a power of at most 38, which is exact up to 22. */
  public static double doublePowerOfTen(int exponent) {
    return DOUBLE_POWERS[exponent];
  }

  public static boolean fitsLong(long high, long low) {
    return high == low >> 63;
  }

  /** 1 if adding the lower halves carries into the upper, else 0. */
  public static long carry(long leftLow, long rightLow) {
    return ((leftLow & rightLow) | ((leftLow | rightLow) & ~(leftLow + rightLow))) >>> 63;
  }

  public static long addHigh(long leftHigh, long leftLow, long rightHigh, long rightLow) {
    return leftHigh + rightHigh + carry(leftLow, rightLow);
  }

  public static long subtractHigh(long leftHigh, long leftLow, long rightHigh, long rightLow) {
    return leftHigh - rightHigh - (Long.compareUnsigned(leftLow, rightLow) < 0 ? 1 : 0);
  }

  public static long negateHigh(long high, long low) {
    return low == 0 ? -high : ~high;
  }

  /** The upper half of a product that wraps at 128 bits. */
  public static long multiplyHigh(long leftHigh, long leftLow, long rightHigh, long rightLow) {
    return Math.unsignedMultiplyHigh(leftLow, rightLow) + leftHigh * rightLow + leftLow * rightHigh;
  }

  public static int compare(long leftHigh, long leftLow, long rightHigh, long rightLow) {
    return leftHigh != rightHigh
        ? Long.compare(leftHigh, rightHigh)
        : Long.compareUnsigned(leftLow, rightLow);
  }

  /** Whether the value has at most this many decimal digits. */
  public static boolean fitsPrecision(long high, long low, int precision) {
    long sizeHigh = high < 0 ? negateHigh(high, low) : high;
    long sizeLow = high < 0 ? -low : low;
    return sizeHigh >= 0
        && compare(sizeHigh, sizeLow, POWER_HIGH[precision], POWER_LOW[precision]) < 0;
  }

  /** The double nearest to the decimal that has this unscaled value. */
  public static double toDouble(long high, long low, int scale) {
    if (fitsLong(high, low)) {
      if (scale == 0
          || (-EXACT_IN_DOUBLE <= low
              && low <= EXACT_IN_DOUBLE
              && scale <= EXACT_POWER_IN_DOUBLE)) {
        return low / DOUBLE_POWERS[scale];
      }
      return BigDecimal.valueOf(low, scale).doubleValue();
    }
    return new BigDecimal(toBigInteger(high, low), scale).doubleValue();
  }

  public static BigInteger toBigInteger(long high, long low) {
    if (fitsLong(high, low)) {
      return BigInteger.valueOf(low);
    }
    return new BigInteger(ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array());
  }

  /** The upper half of a value that fits; the lower is {@link BigInteger#longValue()}. */
  public static long high(BigInteger value) {
    return value.shiftRight(Long.SIZE).longValue();
  }
}
