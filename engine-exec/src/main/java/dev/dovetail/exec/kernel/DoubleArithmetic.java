package dev.dovetail.exec.kernel;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

/** IEEE arithmetic on columns of doubles that are held as their bits. */
public final class DoubleArithmetic {
  private static final long EXPONENT = 0x7FF0_0000_0000_0000L;
  private static final long EXPONENT_UNIT = 0x0010_0000_0000_0000L;

  private DoubleArithmetic() {}

  public static void add(long[] left, long[] right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = doubleToRawLongBits(longBitsToDouble(left[i]) + longBitsToDouble(right[i]));
    }
  }

  public static void subtract(long[] left, long[] right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = doubleToRawLongBits(longBitsToDouble(left[i]) - longBitsToDouble(right[i]));
    }
  }

  public static void multiply(long[] left, long[] right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = doubleToRawLongBits(longBitsToDouble(left[i]) * longBitsToDouble(right[i]));
    }
  }

  public static void divide(long[] left, long[] right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = doubleToRawLongBits(longBitsToDouble(left[i]) / longBitsToDouble(right[i]));
    }
  }

  public static void remainder(long[] left, long[] right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = doubleToRawLongBits(longBitsToDouble(left[i]) % longBitsToDouble(right[i]));
    }
  }

  public static void roundToFloat(long[] values, int count) {
    for (int i = 0; i < count; i++) {
      values[i] = doubleToRawLongBits((float) longBitsToDouble(values[i]));
    }
  }

  /** Converts unscaled decimals, with a single rounding if they and the divisor are exact. */
  public static void fromUnscaled(long[] values, double divisor, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = doubleToRawLongBits(values[i] / divisor);
    }
  }

  public static boolean allFinite(long[] values, int count) {
    long carries = 0;
    for (int i = 0; i < count; i++) {
      // Only an exponent of all ones carries into the sign.
      carries |= (values[i] & EXPONENT) + EXPONENT_UNIT;
    }
    return carries >= 0;
  }
}
