package dev.dovetail.exec.arrow;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.Boxing;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.util.stream.LongStream;

/** What the executor assumes of every value, and so what data from outside must be checked for. */
public final class ValueChecks {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(SqlType.LONG_PRECISION + 1).toArray();

  private ValueChecks() {}

  /** Whether a 128-bit integer has at most so many decimal digits. */
  public static boolean fitsPrecision(long high, long low, int precision) {
    if (precision <= SqlType.LONG_PRECISION) {
      return high == low >> 63 && low < POWERS_OF_TEN[precision] && low > -POWERS_OF_TEN[precision];
    }
    return high == low >> 63
        || new BigDecimal(Boxing.toBigInteger(high, low)).precision() <= precision;
  }

  /** Whether no byte has its high bit set. */
  public static boolean isAscii(byte[] bytes, int from, int to) {
    long seen = 0;
    int at = from;
    for (; at < to - 7; at += Long.BYTES) {
      seen |= (long) LONGS.get(bytes, at);
    }
    for (; at < to; at++) {
      seen |= bytes[at];
    }
    return (seen & HIGH_BITS) == 0;
  }

  /** The position of the first sequence that is not well-formed UTF-8, or -1. */
  public static int findInvalidUtf8(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to) {
      if (at + Long.BYTES <= to && ((long) LONGS.get(bytes, at) & HIGH_BITS) == 0) {
        at += Long.BYTES;
      } else if (bytes[at] >= 0) {
        at++;
      } else {
        int length = sequenceLength(bytes, at, to);
        if (length == 0) {
          return at;
        }
        at += length;
      }
    }
    return -1;
  }

  /** The length of the multi-byte character here; 0 if it is cut, overlong or no character. */
  private static int sequenceLength(byte[] bytes, int at, int to) {
    int length = Integer.numberOfLeadingZeros(~bytes[at]) - 24;
    if (length < 2 || length > 4 || at + length > to) {
      return 0;
    }
    int codePoint = bytes[at] & 0x7F >> length;
    for (int i = 1; i < length; i++) {
      if ((bytes[at + i] & 0xC0) != 0x80) {
        return 0;
      }
      codePoint = codePoint << 6 | bytes[at + i] & 0x3F;
    }
    int smallest = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
    boolean surrogate =
        codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
    return codePoint < smallest || codePoint > Character.MAX_CODE_POINT || surrogate ? 0 : length;
  }
}
