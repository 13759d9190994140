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

  /** Selects so many of a word's first bytes, or all eight if that is fewer. */
  public static long maskOfFirst(int bytes) {
    // A shift by 64 would shift by 0, so it is made in two halves.
    int halfBits = Math.min(bytes, Long.BYTES) * Byte.SIZE / 2;
    return ~(-1L << halfBits << halfBits);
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
    int length = to - from;
    for (int at = from; at < to; at += Long.BYTES) {
      // A byte that continues a code point starts with the bits 10.
      long word = word(bytes, at) & maskOfFirst(to - at);
      length -= Long.bitCount(word & ~(word << 1) & SIGNS);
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
