package dev.dovetail.exec.kernel;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Steps through UTF-8 bytes by code point. Ranges run from {@code from} up to {@code to}, and the
 * array must be readable for a word past them, as a string pool's is.
 */
public final class Utf8 {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final long SIGNS = 0x8080_8080_8080_8080L;

  private Utf8() {}

  /** Eight bytes, the first of them lowest. */
  public static long word(byte[] bytes, int position) {
    return (long) WORDS.get(bytes, position);
  }

  public static void putWord(byte[] bytes, int position, long word) {
    WORDS.set(bytes, position, word);
  }

  public static boolean isAscii(byte[] bytes, int from, int to) {
    long seen = 0;
    int position = from;
    for (; position + Long.BYTES <= to; position += Long.BYTES) {
      seen |= word(bytes, position);
    }
    for (; position < to; position++) {
      seen |= bytes[position];
    }
    return (seen & SIGNS) == 0;
  }

  public static int length(byte[] bytes, int from, int to) {
    int length = 0;
    for (int i = from; i < to; i++) {
      length += continues(bytes[i]) ? 0 : 1;
    }
    return length;
  }

  /** The position so many code points after {@code from}, or {@code to} if there are fewer. */
  public static int forward(byte[] bytes, int from, int to, long codePoints) {
    if (codePoints <= 0) {
      return from;
    }
    if (codePoints <= Long.BYTES && (word(bytes, from) & SIGNS) == 0) {
      return Math.min(to, from + (int) codePoints);
    }
    int position = from;
    for (long i = 0; i < codePoints && position < to; i++) {
      do {
        position++;
      } while (position < to && continues(bytes[position]));
    }
    return position;
  }

  /** The position so many code points before {@code to}, or {@code from} if there are fewer. */
  public static int backward(byte[] bytes, int from, int to, long codePoints) {
    int position = to;
    for (long i = 0; i < codePoints && position > from; i++) {
      do {
        position--;
      } while (position > from && continues(bytes[position]));
    }
    return position;
  }

  private static boolean continues(byte value) {
    return (value & 0xC0) == 0x80;
  }
}
