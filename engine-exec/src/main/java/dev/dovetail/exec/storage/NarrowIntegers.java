package dev.dovetail.exec.storage;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Moves integers between longs and their stored width. These are the hottest loops of a scan, so
 * each is a method of its own, which is compiled early and once, with a layout that needs no
 * alignment check.
 */
public final class NarrowIntegers {
  private NarrowIntegers() {}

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
      case 1 -> readBytes(data, from, count, out, at);
      case 2 -> readShorts(data, from, count, out, at);
      case 4 -> readInts(data, from, count, out, at);
      default -> MemorySegment.copy(data, JAVA_LONG_UNALIGNED, 8L * from, out, at, count);
    }
  }

  /** For widths up to 4. */
  public static void readAsInts(MemorySegment data, int width, long from, int count, int[] out) {
    switch (width) {
      case 1 -> readBytesAsInts(data, from, count, out);
      case 2 -> readShortsAsInts(data, from, count, out);
      default -> MemorySegment.copy(data, JAVA_INT_UNALIGNED, 4 * from, out, 0, count);
    }
  }

  private static void readBytesAsInts(MemorySegment data, long from, int count, int[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = data.get(JAVA_BYTE, from + i);
    }
  }

  private static void readShortsAsInts(MemorySegment data, long from, int count, int[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = data.get(JAVA_SHORT_UNALIGNED, 2 * from + 2L * i);
    }
  }

  static void gather(MemorySegment data, int width, int[] rows, int count, long[] out) {
    switch (width) {
      case 1 -> gatherBytes(data, rows, count, out);
      case 2 -> gatherShorts(data, rows, count, out);
      case 4 -> gatherInts(data, rows, count, out);
      default -> gatherLongs(data, rows, count, out);
    }
  }

  public static void write(long[] values, int count, int width, MemorySegment data) {
    switch (width) {
      case 1 -> writeBytes(values, count, data);
      case 2 -> writeShorts(values, count, data);
      case 4 -> writeInts(values, count, data);
      default -> MemorySegment.copy(values, 0, data, JAVA_LONG_UNALIGNED, 0, count);
    }
  }

  private static void readBytes(MemorySegment data, long from, int count, long[] out, int at) {
    for (int i = 0; i < count; i++) {
      out[at + i] = data.get(JAVA_BYTE, from + i);
    }
  }

  private static void readShorts(MemorySegment data, long from, int count, long[] out, int at) {
    for (int i = 0; i < count; i++) {
      out[at + i] = data.get(JAVA_SHORT_UNALIGNED, 2 * from + 2L * i);
    }
  }

  private static void readInts(MemorySegment data, long from, int count, long[] out, int at) {
    for (int i = 0; i < count; i++) {
      out[at + i] = data.get(JAVA_INT_UNALIGNED, 4 * from + 4L * i);
    }
  }

  private static void gatherBytes(MemorySegment data, int[] rows, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = data.get(JAVA_BYTE, rows[i]);
    }
  }

  private static void gatherShorts(MemorySegment data, int[] rows, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = data.get(JAVA_SHORT_UNALIGNED, 2L * rows[i]);
    }
  }

  private static void gatherInts(MemorySegment data, int[] rows, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = data.get(JAVA_INT_UNALIGNED, 4L * rows[i]);
    }
  }

  private static void gatherLongs(MemorySegment data, int[] rows, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = data.get(JAVA_LONG_UNALIGNED, 8L * rows[i]);
    }
  }

  private static void writeBytes(long[] values, int count, MemorySegment data) {
    for (int i = 0; i < count; i++) {
      data.set(JAVA_BYTE, i, (byte) values[i]);
    }
  }

  private static void writeShorts(long[] values, int count, MemorySegment data) {
    for (int i = 0; i < count; i++) {
      data.set(JAVA_SHORT_UNALIGNED, 2L * i, (short) values[i]);
    }
  }

  private static void writeInts(long[] values, int count, MemorySegment data) {
    for (int i = 0; i < count; i++) {
      data.set(JAVA_INT_UNALIGNED, 4L * i, (int) values[i]);
    }
  }
}
