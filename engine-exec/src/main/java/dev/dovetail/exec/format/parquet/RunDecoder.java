package dev.dovetail.exec.format.parquet;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Decodes Parquet's hybrid of run-length encoding and bit packing, in which levels and dictionary
 * indexes are stored. Each run is one value that repeats, or values of {@code width} bits each.
 *
 * <p>Most of a scan's values pass through here. Unlike Hardwood's decoder, it writes straight into
 * a vector, and skips values without decoding them.
 */
final class RunDecoder {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** The array must have this many bytes after the input, since whole words are loaded. */
  static final int PADDING = Long.BYTES;

  private final int width;
  private final byte[] bytes;
  private final int limit;
  private int nextRun;

  private long left;
  private boolean packed;
  private long repeated;
  private long bit;

  RunDecoder(int width, ByteBuffer input) {
    if (width < 0 || width > Integer.SIZE) {
      throw new IllegalArgumentException("an index of " + width + " bits");
    }
    this.width = width;
    this.bytes = input.array();
    this.nextRun = input.arrayOffset() + input.position();
    this.limit = nextRun + input.remaining();
    // Values of no bits are all 0, and need not be stored.
    this.left = width == 0 ? Long.MAX_VALUE : 0;
  }

  static RunDecoder upTo(int largest, ByteBuffer input) {
    return new RunDecoder(Integer.SIZE - Integer.numberOfLeadingZeros(largest), input);
  }

  /** Skips the next values if one run shows that they all equal {@code value}. */
  boolean skipIfAll(long value, int count) throws IOException {
    startRunIfNeeded();
    boolean all = !packed && repeated == value && left >= count;
    left -= all ? count : 0;
    return all;
  }

  void skip(int count) throws IOException {
    for (int step; count > 0; count -= step) {
      startRunIfNeeded();
      step = (int) Math.min(count, left);
      left -= step;
      bit += (long) step * width;
    }
  }

  void read(long[] out, int from, int count) throws IOException {
    for (int at = from, step; at < from + count; at += step) {
      startRunIfNeeded();
      step = (int) Math.min(from + count - at, left);
      if (packed) {
        unpack(bytes, bit, width, out, at, at + step);
      } else {
        Arrays.fill(out, at, at + step, repeated);
      }
      left -= step;
      bit += (long) step * width;
    }
  }

  /** A word that is loaded at any bit has at least 57 good ones, which often hold four values. */
  private static void unpack(byte[] bytes, long bit, int width, long[] out, int from, int to) {
    long mask = (1L << width) - 1;
    int at = from;
    for (; 4 * width <= 57 && at + 4 <= to; at += 4, bit += 4L * width) {
      long word = (long) WORDS.get(bytes, (int) (bit >>> 3)) >>> (bit & 7);
      out[at] = word & mask;
      out[at + 1] = word >>> width & mask;
      out[at + 2] = word >>> 2 * width & mask;
      out[at + 3] = word >>> 3 * width & mask;
    }
    for (; at < to; at++, bit += width) {
      out[at] = (long) WORDS.get(bytes, (int) (bit >>> 3)) >>> (bit & 7) & mask;
    }
  }

  private void startRunIfNeeded() throws IOException {
    while (left == 0) {
      long header = readVarint();
      packed = (header & 1) == 1;
      if (packed) {
        // Some writers cut the last run short after its last value.
        int length = (int) Math.min((header >>> 1) * width, limit - nextRun);
        left = (long) length * Byte.SIZE / width;
        bit = (long) nextRun * Byte.SIZE;
        nextRun += length;
      } else {
        left = header >>> 1;
        repeated = 0;
        for (int shift = 0; shift < width; shift += Byte.SIZE) {
          repeated |= readByte() << shift;
        }
      }
    }
  }

  private long readVarint() throws IOException {
    long value = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += 7) {
      long next = readByte();
      value |= (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new IOException("a run is too long");
  }

  private long readByte() throws IOException {
    if (nextRun >= limit) {
      throw new IOException("a page has too few values");
    }
    return bytes[nextRun++] & 0xFF;
  }
}
