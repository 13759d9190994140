package dev.dovetail.exec.kernel;

/** Wrapping arithmetic on columns of longs. The caller has shown that no live row overflows. */
public final class LongArithmetic {
  private LongArithmetic() {}

  public static void add(long[] left, long[] right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = left[i] + right[i];
    }
  }

  public static void add(long[] left, long right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = left[i] + right;
    }
  }

  public static void subtract(long[] left, long[] right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = left[i] - right[i];
    }
  }

  public static void subtract(long left, long[] right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = left - right[i];
    }
  }

  public static void multiply(long[] left, long[] right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = left[i] * right[i];
    }
  }

  public static void multiply(long[] left, long right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = left[i] * right;
    }
  }

  public static void divide(long[] left, long right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = left[i] / right;
    }
  }

  public static void remainder(long[] left, long right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = left[i] % right;
    }
  }

  public static void floorDivide(long[] left, long right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = Math.floorDiv(left[i], right);
    }
  }

  /** Divides by a positive even number, rounding halves away from zero. */
  public static void divideRounding(long[] left, long right, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = divideRounding(left[i], right);
    }
  }

  public static long divideRounding(long left, long right) {
    long quotient = left / right;
    long roundsAway = (right / 2 - 1 - Math.abs(left - quotient * right)) >> 63;
    return quotient + (roundsAway & (left >> 63 | 1));
  }

  public static void abs(long[] values, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = Math.abs(values[i]);
    }
  }

  public static void xor(long[] values, long mask, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = values[i] ^ mask;
    }
  }

  /** A number of bits {@code b} such that every value lies between -2^b and 2^b. */
  public static int magnitudeBits(long[] values, int count) {
    long seen = 0;
    for (int i = 0; i < count; i++) {
      seen |= values[i] ^ (values[i] >> 63);
    }
    return Long.SIZE - Long.numberOfLeadingZeros(seen);
  }

  /** Replaces {@code out[i]} by {@code values[i]} where the flag is 1, and not where it is 0. */
  public static void blend(long[] flags, long[] values, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] ^= (out[i] ^ values[i]) & -flags[i];
    }
  }

  public static void lookUp(long[] table, long[] codes, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = table[(int) codes[i]];
    }
  }
}
