package dev.dovetail.exec.format.parquet;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Fast path: unpacks Snappy, for pages of numbers. Most of a scan's time goes here. Such a page is
 * a long series of pieces of a few bytes each, which this moves as one word, where the native
 * library makes a call. On text that library is the faster, and is used.
 *
 * <p>Each piece starts with a tag. Its two low bits say whether bytes follow as they are, or are
 * copied from an earlier offset of 1, 2 or 4 bytes; the others give the length.
 */
final class SnappyNumbers {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int LONGEST_IN_TAG = 60;

  /** Input is taken in steps, so that the JIT compiler sees the loop's method called often. */
  private static final int STEP_BYTES = 1 << 10;

  private final ByteBuffer in;
  private final byte[] out;
  private final int start;
  private int read;
  private int written;

  private SnappyNumbers(ByteBuffer in, byte[] out, int start) {
    this.in = in;
    this.out = out;
    this.start = start;
    this.written = start;
  }

  /**
   * Unpacks {@code in[0, size)} into {@code out[from, from + length)}. Whole words are moved, so
   * both must have eight more bytes.
   */
  static void unpack(ByteBuffer in, int size, byte[] out, int from, int length) throws IOException {
    SnappyNumbers decoder = new SnappyNumbers(in.order(ByteOrder.LITTLE_ENDIAN), out, from);
    // The page's header gives the length that these first bytes state.
    while (in.get(decoder.read) < 0) {
      decoder.read++;
    }
    decoder.read++;
    while (decoder.read < size) {
      decoder.unpackUpTo(decoder.read + Math.min(STEP_BYTES, size - decoder.read));
    }
    if (decoder.read != size || decoder.written != from + length) {
      throw new IOException("a page does not unpack to the size that it claims");
    }
  }

  private void unpackUpTo(int end) throws IOException {
    ByteBuffer in = this.in;
    byte[] out = this.out;
    int start = this.start;
    int at = read;
    int to = written;
    while (at < end) {
      long word = in.getLong(at);
      // Most numbers are up to four new bytes and then a short copy, which one word holds together.
      if ((word & 0xF3) == 0) {
        int count = ((int) word >>> 2 & 3) + 1;
        WORDS.set(out, to, word >>> Byte.SIZE);
        to += count;
        at += 1 + count;
        word >>>= Byte.SIZE * (1 + count);
        if (at >= end || (word & 3) == 0 || (word & 3) == 3) {
          continue;
        }
      }
      int tag = (int) word & 0xFF;
      int kind = tag & 3;
      int length = (tag >>> 2) + 1;
      long rest = word >>> Byte.SIZE;
      if (kind == 0 && length < Long.BYTES) {
        WORDS.set(out, to, rest);
        at += 1 + length;
      } else if (kind == 0) {
        int lengthBytes = Math.max(0, length - LONGEST_IN_TAG);
        length = lengthBytes == 0 ? length : (int) (rest & (1L << Byte.SIZE * lengthBytes) - 1) + 1;
        in.get(at + 1 + lengthBytes, out, to, length);
        at += 1 + lengthBytes + length;
      } else {
        // The kinds 1 and 2 alternate unpredictably, so a mask tells them apart, and no branch.
        int wide = -(kind >>> 1);
        length = length & wide | (tag >>> 2 & 7) + 4 & ~wide;
        int offset =
            kind == 3
                ? (int) rest
                : (int) rest & (0xFF | 0xFF00 & wide) | tag >>> 5 << Byte.SIZE & ~wide;
        at += kind == 3 ? 5 : 1 + kind;
        if (offset <= 0 || offset > to - start) {
          throw new IOException("a page refers to bytes before its start");
        }
        if (length <= Math.min(offset, Long.BYTES)) {
          WORDS.set(out, to, (long) WORDS.get(out, to - offset));
        } else {
          copy(out, to, offset, length);
        }
      }
      to += length;
    }
    read = at;
    written = to;
  }

  /** A copy that overlaps its own output repeats the last {@code offset} bytes. */
  private static void copy(byte[] out, int to, int offset, int length) {
    if (offset >= Long.BYTES) {
      for (int at = to; at < to + length; at += Long.BYTES) {
        WORDS.set(out, at, (long) WORDS.get(out, at - offset));
      }
      return;
    }
    long pattern = (long) WORDS.get(out, to - offset) & (1L << Byte.SIZE * offset) - 1;
    for (int bits = Byte.SIZE * offset; bits < Long.SIZE; bits *= 2) {
      pattern |= pattern << bits;
    }
    for (int at = to, step = Long.BYTES - Long.BYTES % offset; at < to + length; at += step) {
      WORDS.set(out, at, pattern);
    }
  }
}
