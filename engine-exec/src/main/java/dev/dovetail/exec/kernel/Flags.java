package dev.dovetail.exec.kernel;

import org.jspecify.annotations.Nullable;

/**
 * Tests that give 1 or 0 for each row, and the step from such flags to row numbers. They compute
 * with sign bits where one would expect {@code a < b ? 1 : 0}, because the JIT compiler may turn
 * that into a branch, which mispredicts on real data. A {@code flip} of 1 negates a test.
 */
public final class Flags {
  private Flags() {}

  public static void equal(long[] left, long[] right, long flip, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      long difference = left[i] ^ right[i];
      out[i] = (~(difference | -difference) >>> 63) ^ flip;
    }
  }

  public static void less(long[] left, long[] right, long flip, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = less(left[i], right[i]) ^ flip;
    }
  }

  public static long less(long left, long right) {
    long difference = left - right;
    long overflow = (left ^ right) & (difference ^ left);
    return (difference ^ overflow) >>> 63;
  }

  /** Whether {@code min <= value <= max}, given that {@code min <= max}. */
  public static void between(long[] values, long min, long max, long flip, int count, long[] out) {
    long span = max - min;
    long inside = flip ^ 1;
    for (int i = 0; i < count; i++) {
      out[i] = belowUnsigned(span, values[i] - min) ^ inside;
    }
  }

  /**
   * Whether bit {@code value - min} is set. A value past the bitmap's ends reads its first word.
   */
  public static void inBitmap(long[] values, long min, long[] bitmap, int count, long[] out) {
    long bits = (long) bitmap.length * Long.SIZE;
    for (int i = 0; i < count; i++) {
      long bit = values[i] - min;
      long inside = belowUnsigned(bit, bits);
      out[i] = (bitmap[(int) ((bit & -inside) >>> 6)] >>> bit) & inside;
    }
  }

  public static void of(boolean[] truths, long flip, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = (truths[i] ? 1 : 0) ^ flip;
    }
  }

  /** Copies flags, with 0 for NULL rows whatever their slots hold. */
  public static void known(
      long[] flags, long flip, boolean @Nullable [] nulls, int count, long[] out) {
    if (nulls == null) {
      LongArithmetic.xor(flags, flip, count, out);
      return;
    }
    for (int i = 0; i < count; i++) {
      out[i] = (flags[i] ^ flip) & (nulls[i] ? 0 : 1);
    }
  }

  public static void or(long[] flags, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] |= flags[i];
    }
  }

  /** Writes the rows that are flagged and not NULL, and returns how many they are. */
  public static int select(
      long[] flags, long flip, boolean @Nullable [] nulls, int count, int[] rows) {
    int selected = 0;
    if (nulls == null) {
      for (int i = 0; i < count; i++) {
        rows[selected] = i;
        selected += (int) (flags[i] ^ flip);
      }
    } else {
      for (int i = 0; i < count; i++) {
        rows[selected] = i;
        selected += (int) (flags[i] ^ flip) & (nulls[i] ? 0 : 1);
      }
    }
    return selected;
  }

  /** Also flags the rows that hold this value. */
  public static void orEqual(long[] values, long wanted, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      long difference = values[i] ^ wanted;
      out[i] |= ~(difference | -difference) >>> 63;
    }
  }

  private static long belowUnsigned(long left, long right) {
    return ((~left & right) | ((~left | right) & (left - right))) >>> 63;
  }
}
