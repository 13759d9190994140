package dev.dovetail.exec.format.text;

import dev.dovetail.core.type.SqlType;
import java.util.stream.LongStream;

/** Reads numbers straight from bytes, in the plain form that large files have. */
public final class PlainNumbers {
  /** The result for bytes that are not a number in the plain form. */
  public static final long NOT_PLAIN = Long.MIN_VALUE;

  /** A double holds every integer of so many digits, so one division rounds correctly. */
  private static final int EXACT_DOUBLE_DIGITS = 15;

  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(SqlType.LONG_PRECISION + 1).toArray();

  private PlainNumbers() {}

  /**
   * The unscaled value of digits with an optional minus and up to {@code scale} decimals, if it has
   * at most 18 digits.
   */
  public static long unscaled(byte[] bytes, int from, int to, byte decimalMark, int scale) {
    boolean negative = bytes[from] == '-';
    int first = negative ? from + 1 : from;
    int mark = to;
    long value = 0;
    for (int i = first; i < to; i++) {
      int digit = bytes[i] - '0';
      if (digit >= 0 && digit <= 9) {
        value = value * 10 + digit;
      } else if (bytes[i] == decimalMark && mark == to) {
        mark = i;
      } else {
        return NOT_PLAIN;
      }
    }
    int missing = scale - Math.max(0, to - mark - 1);
    if (mark <= first || missing < 0 || mark - first + scale > SqlType.LONG_PRECISION) {
      return NOT_PLAIN;
    }
    return (negative ? -value : value) * POWERS_OF_TEN[missing];
  }

  /** The bits of a double of up to 15 characters. */
  public static long doubleBits(byte[] bytes, int from, int to, byte decimalMark) {
    int mark = from;
    while (mark < to - 1 && bytes[mark] != decimalMark) {
      mark++;
    }
    int scale = to - 1 - mark;
    long digits =
        to - from > EXACT_DOUBLE_DIGITS ? NOT_PLAIN : unscaled(bytes, from, to, decimalMark, scale);
    boolean negativeZero = digits == 0 && bytes[from] == '-';
    return digits == NOT_PLAIN || negativeZero
        ? NOT_PLAIN
        : Double.doubleToLongBits((double) digits / POWERS_OF_TEN[scale]);
  }

  /**
   * A well-formed JSON value as a BIGINT if {@code whole}, and otherwise as the bits of a double.
   * It finds the number's end as it goes, so some other byte must follow.
   */
  public static long ofJson(byte[] bytes, int from, boolean whole) {
    boolean negative = bytes[from] == '-';
    int first = negative ? from + 1 : from;
    int at = first;
    long digits = 0;
    for (; isDigit(bytes[at]); at++) {
      digits = digits * 10 + bytes[at] - '0';
    }
    int point = at;
    if (!whole && bytes[at] == '.') {
      for (at++; isDigit(bytes[at]); at++) {
        digits = digits * 10 + bytes[at] - '0';
      }
    }
    if (at == first
        || at - from > (whole ? SqlType.LONG_PRECISION : EXACT_DOUBLE_DIGITS)
        || bytes[at] == '.'
        || (bytes[at] | 0x20) == 'e') {
      return NOT_PLAIN;
    }
    if (whole) {
      return negative ? -digits : digits;
    }
    double value = (double) digits / POWERS_OF_TEN[Math.max(0, at - point - 1)];
    // The bits of a negative zero are NOT_PLAIN, which leaves it to the general path.
    return Double.doubleToLongBits(negative ? -value : value);
  }

  private static boolean isDigit(byte b) {
    return b >= '0' && b <= '9';
  }
}
