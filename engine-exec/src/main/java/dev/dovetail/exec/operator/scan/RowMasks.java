package dev.dovetail.exec.operator.scan;

import dev.dovetail.exec.kernel.SimdGate;
import java.util.Arrays;

/** A bit for each row of a morsel, 64 to a word. Bits past the last row are clear. */
final class RowMasks {
  /** How far past its last entry {@link #list} may write. */
  static final int OVERRUN = 16;

  private static final int UNROLLED = 8;

  /** Guards {@link SimdMasks}. A method reference would load it where the Vector API is absent. */
  static final SimdGate SIMD = new SimdGate(600_000_000, () -> SimdMasks.exercises());

  private RowMasks() {}

  static int wordsFor(int rows) {
    return Math.ceilDiv(rows, Long.SIZE);
  }

  static void setAll(long[] mask, int rows) {
    Arrays.fill(mask, 0, wordsFor(rows), -1L);
    mask[wordsFor(rows) - 1] = -1L >>> -rows;
  }

  static int count(long[] mask, int rows) {
    int total = 0;
    for (int word = 0; word < wordsFor(rows); word++) {
      total += Long.bitCount(mask[word]);
    }
    return total;
  }

  /** Writes {@code first} plus the position of each of the {@code set} bits, and counts them. */
  static int list(long[] mask, int first, int rows, int set, int[] out) {
    return SIMD.isOpenFor(rows) && SimdMasks.listsFaster(set, rows)
        ? SimdMasks.list(mask, first, wordsFor(rows), out)
        : listByBits(mask, first, wordsFor(rows), out);
  }

  static int listByBits(long[] mask, int first, int words, int[] out) {
    int count = 0;
    for (int word = 0; word < words; word++) {
      long bits = mask[word];
      int base = first + word * Long.SIZE;
      int end = count + Long.bitCount(bits);
      // Eight at a time, needed or not: a loop of exactly the right length mispredicts its exit.
      for (int at = count; at < end; at += UNROLLED) {
        for (int i = 0; i < UNROLLED; i++) {
          out[at + i] = base + Long.numberOfTrailingZeros(bits);
          bits &= bits - 1;
        }
      }
      count = end;
    }
    return count;
  }
}
