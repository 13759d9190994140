package dev.dovetail.exec.operator.scan;

import dev.dovetail.exec.scan.NarrowColumn;
import dev.dovetail.exec.storage.NarrowIntegers;
import java.lang.foreign.MemorySegment;
import org.apache.arrow.memory.util.MemoryUtil;

/**
 * Compares stored integers without widening them, and clears the mask bits of the rows that fail. A
 * long holds eight 1-byte values, four of 2 bytes or two of 4, and a few word operations compare
 * them all at once. Unlike the Vector API, this is fast before the JIT compiler's last tier.
 */
final class NarrowComparisons {
  private NarrowComparisons() {}

  /** Keeps the rows from {@code low} to {@code high}, which both lie within the column's width. */
  static void between(NarrowColumn column, long low, long high, int from, int count, long[] mask) {
    int width = column.width();
    int words = count / Long.SIZE;
    if (words > 0 && width == Long.BYTES) {
      longsBetween(column.data(), low, high, from, words, mask);
    } else if (words > 0 && RowMasks.SIMD.isOpenFor(count)) {
      SimdMasks.between(column.data(), width, low, high, from, words, mask);
    } else if (words > 0) {
      betweenByWords(column.data(), width, low, high, from, words, mask);
    }
    for (int i = words * Long.SIZE; i < count; i++) {
      long value = valueAt(column, from + i);
      mask[i >>> 6] &= ~((value < low | value > high ? 1L : 0L) << i);
    }
  }

  private static void longsBetween(
      MemorySegment data, long low, long high, int from, int words, long[] mask) {
    long address = NarrowIntegers.addressOf(data, Long.BYTES, from, words * Long.SIZE);
    for (int word = 0; word < words; word++) {
      if (mask[word] != 0) {
        long at = address + 8L * Long.SIZE * word;
        // A range so wide that its width overflows is tested in two parts, below and from zero.
        mask[word] &=
            high - low >= 0
                ? ~outside(at, low, high - low)
                : ~outside(at, low, -1 - low) | ~outside(at, 0, high);
      }
    }
  }

  /** A bit for each of 64 longs that is not from {@code low} to {@code low + width}. */
  private static long outside(long address, long low, long width) {
    long bits = 0;
    for (int i = 0; i < Long.SIZE; i++) {
      long offset = MemoryUtil.getLong(address + 8L * i) - low;
      bits = bits >>> 1 | (offset | width - offset) & Long.MIN_VALUE;
    }
    return bits;
  }

  /** Keeps the rows where {@code left >= right} is as {@code wanted}. */
  static void atLeast(
      NarrowColumn left, NarrowColumn right, boolean wanted, int from, int count, long[] mask) {
    int width = left.width();
    int words = width == Long.BYTES || width != right.width() ? 0 : count / Long.SIZE;
    if (words > 0 && width == Short.BYTES && RowMasks.SIMD.isOpenFor(count)) {
      SimdMasks.shortsAtLeast(left.data(), right.data(), wanted ? 0 : -1L, from, words, mask);
    } else if (words > 0) {
      atLeastByWords(left.data(), right.data(), width, wanted ? 0 : -1L, from, words, mask);
    }
    for (int i = words * Long.SIZE; i < count; i++) {
      mask[i >>> 6] &=
          ~((valueAt(left, from + i) >= valueAt(right, from + i) != wanted ? 1L : 0L) << i);
    }
  }

  /** How a long divides into values of one width. */
  private record Lanes(int bits, int count, long ones, long signs, long collector) {
    private static final Lanes BYTES =
        new Lanes(8, 8, 0x0101010101010101L, 0x8080808080808080L, 0x0002040810204081L);
    private static final Lanes SHORTS =
        new Lanes(16, 4, 0x0001000100010001L, 0x8000800080008000L, 0x0000200040008001L);
    private static final Lanes INTS =
        new Lanes(32, 2, 0x0000000100000001L, 0x8000000080000000L, 0x0000000080000001L);

    static Lanes of(int width) {
      return width == 1 ? BYTES : width == 2 ? SHORTS : INTS;
    }

    long repeat(long value) {
      return (value & (1L << bits) - 1) * ones;
    }

    /** The sign bit of each lane where {@code x >= y}; other bits are arbitrary. */
    long atLeast(long x, long y) {
      // With x's sign bits set and y's clear, no lane borrows from its neighbour.
      long lowerBitsAtLeast = (x | signs) - (y & ~signs);
      return ~x & y | ~(x ^ y) & lowerBitsAtLeast;
    }

    /** Shifts one bit per lane, its sign, into the top of {@code result}. */
    long append(long result, long lanes) {
      return result >>> count | (lanes & signs) * collector & -1L << -count;
    }
  }

  static void betweenByWords(
      MemorySegment data, int width, long low, long high, int from, int words, long[] mask) {
    Lanes lanes = Lanes.of(width);
    long address = NarrowIntegers.addressOf(data, width, from, words * Long.SIZE);
    long lows = lanes.repeat(low);
    long highs = lanes.repeat(high);
    for (int word = 0; word < words; word++) {
      if (mask[word] != 0) {
        long result = 0;
        for (int i = 0; i < lanes.bits(); i++) {
          long values = MemoryUtil.getLong(address + 8L * (word * lanes.bits() + i));
          result = lanes.append(result, lanes.atLeast(values, lows) & lanes.atLeast(highs, values));
        }
        mask[word] &= result;
      }
    }
  }

  static void atLeastByWords(
      MemorySegment left,
      MemorySegment right,
      int width,
      long flip,
      int from,
      int words,
      long[] mask) {
    Lanes lanes = Lanes.of(width);
    long leftAddress = NarrowIntegers.addressOf(left, width, from, words * Long.SIZE);
    long rightAddress = NarrowIntegers.addressOf(right, width, from, words * Long.SIZE);
    for (int word = 0; word < words; word++) {
      if (mask[word] != 0) {
        long result = 0;
        for (int i = 0; i < lanes.bits(); i++) {
          long at = 8L * (word * lanes.bits() + i);
          result =
              lanes.append(
                  result,
                  lanes.atLeast(
                      MemoryUtil.getLong(leftAddress + at), MemoryUtil.getLong(rightAddress + at)));
        }
        mask[word] &= result ^ flip;
      }
    }
  }

  private static long valueAt(NarrowColumn column, int row) {
    long address = NarrowIntegers.addressOf(column.data(), column.width(), row, 1);
    return switch (column.width()) {
      case 1 -> MemoryUtil.getByte(address);
      case 2 -> MemoryUtil.getShort(address);
      case 4 -> MemoryUtil.getInt(address);
      default -> MemoryUtil.getLong(address);
    };
  }
}
