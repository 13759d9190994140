package dev.dovetail.exec.storage;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.apache.arrow.memory.util.MemoryUtil;

/**
 * Moves integers between longs and their stored width. These are the hottest loops of a scan, so
 * each is a method of its own, which is compiled early and once.
 *
 * <p>They go by address, after one check of the bounds. Reading an element of a {@link
 * MemorySegment} takes dozens of calls, which only the JIT compiler's last tier removes, and a new
 * process does much of its work before that.
 */
public final class NarrowIntegers {
  private NarrowIntegers() {}

  /** The address of element {@code from}. Fails unless {@code count} elements lie there. */
  public static long addressOf(MemorySegment data, int width, long from, int count) {
    Objects.checkFromIndexSize(
        from * width, (long) count * width, data.isNative() ? data.byteSize() : 0);
    return data.address() + from * width;
  }

  /** The fewest bytes that hold every value from {@code min} to {@code max}. */
  static int widthOf(long min, long max) {
    if (min == (byte) min && max == (byte) max) {
      return 1;
    }
    if (min == (short) min && max == (short) max) {
      return 2;
    }
    return min == (int) min && max == (int) max ? 4 : 8;
  }

  public static void read(MemorySegment data, int width, int from, int count, long[] out) {
    read(data, width, from, count, out, 0);
  }

  static void read(MemorySegment data, int width, int from, int count, long[] out, int at) {
    switch (width) {
      case 1 -> readBytes(addressOf(data, 1, from, count), count, out, at);
      case 2 -> readShorts(addressOf(data, 2, from, count), count, out, at);
      case 4 -> readInts(addressOf(data, 4, from, count), count, out, at);
      default -> MemorySegment.copy(data, JAVA_LONG_UNALIGNED, 8L * from, out, at, count);
    }
  }

  /** For widths up to 4. */
  public static void readAsInts(MemorySegment data, int width, long from, int count, int[] out) {
    switch (width) {
      case 1 -> readBytesAsInts(addressOf(data, 1, from, count), count, out);
      case 2 -> readShortsAsInts(addressOf(data, 2, from, count), count, out);
      default -> MemorySegment.copy(data, JAVA_INT_UNALIGNED, 4 * from, out, 0, count);
    }
  }

  private static void readBytesAsInts(long address, int count, int[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = MemoryUtil.getByte(address + i);
    }
  }

  private static void readShortsAsInts(long address, int count, int[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = MemoryUtil.getShort(address + 2L * i);
    }
  }

  /** The rows come from a scan of this column, so only an assertion checks them. */
  static void gather(MemorySegment data, int width, int[] rows, int count, long[] out) {
    assert Arrays.stream(rows, 0, count).allMatch(row -> addressOf(data, width, row, 1) != 0);
    switch (width) {
      case 1 -> gatherBytes(data.address(), rows, count, out);
      case 2 -> gatherShorts(data.address(), rows, count, out);
      case 4 -> gatherInts(data.address(), rows, count, out);
      default -> gatherLongs(data.address(), rows, count, out);
    }
  }

  public static void write(long[] values, int count, int width, MemorySegment data) {
    switch (width) {
      case 1 -> writeBytes(values, count, addressOf(data, 1, 0, count));
      case 2 -> writeShorts(values, count, addressOf(data, 2, 0, count));
      case 4 -> writeInts(values, count, addressOf(data, 4, 0, count));
      default -> MemorySegment.copy(values, 0, data, JAVA_LONG_UNALIGNED, 0, count);
    }
  }

  private static void readBytes(long address, int count, long[] out, int at) {
    for (int i = 0; i < count; i++) {
      out[at + i] = MemoryUtil.getByte(address + i);
    }
  }

  private static void readShorts(long address, int count, long[] out, int at) {
    for (int i = 0; i < count; i++) {
      out[at + i] = MemoryUtil.getShort(address + 2L * i);
    }
  }

  private static void readInts(long address, int count, long[] out, int at) {
    for (int i = 0; i < count; i++) {
      out[at + i] = MemoryUtil.getInt(address + 4L * i);
    }
  }

  private static void gatherBytes(long address, int[] rows, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = MemoryUtil.getByte(address + rows[i]);
    }
  }

  private static void gatherShorts(long address, int[] rows, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = MemoryUtil.getShort(address + 2L * rows[i]);
    }
  }

  private static void gatherInts(long address, int[] rows, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = MemoryUtil.getInt(address + 4L * rows[i]);
    }
  }

  private static void gatherLongs(long address, int[] rows, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = MemoryUtil.getLong(address + 8L * rows[i]);
    }
  }

  private static void writeBytes(long[] values, int count, long address) {
    for (int i = 0; i < count; i++) {
      MemoryUtil.putByte(address + i, (byte) values[i]);
    }
  }

  private static void writeShorts(long[] values, int count, long address) {
    for (int i = 0; i < count; i++) {
      MemoryUtil.putShort(address + 2L * i, (short) values[i]);
    }
  }

  private static void writeInts(long[] values, int count, long address) {
    for (int i = 0; i < count; i++) {
      MemoryUtil.putInt(address + 4L * i, (int) values[i]);
    }
  }
}
