package dev.dovetail.exec.order;

import dev.dovetail.exec.task.Blocks;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Doubles;
import org.jspecify.annotations.Nullable;

/**
 * A key, or part of one, as an unsigned number of {@code bits} bits that ascends in the wanted
 * order. The value's distance from the smallest present is taken, or from the largest when
 * descending, so that a field is only as wide as its data.
 *
 * @param nulls rows that count as 0; a field before this one tells them from the others
 * @param flip all ones to descend, else 0
 * @param base the least of {@code value ^ flip}
 * @param change what it means for {@link SortedRows#changes} when this field differs
 */
@SuppressWarnings("ArrayRecordComponent")
record Field(
    long[] values,
    boolean @Nullable [] nulls,
    boolean floating,
    long flip,
    long base,
    int bits,
    byte change) {

  static Field measure(
      long[] values,
      boolean @Nullable [] nulls,
      boolean floating,
      boolean descending,
      byte change,
      int count,
      Workers workers) {
    long flip = descending ? -1 : 0;
    int blocks = Math.ceilDiv(count, Blocks.SIZE);
    long[] minima = new long[blocks];
    long[] maxima = new long[blocks];
    Blocks.forEach(
        workers,
        0,
        count,
        (from, to) -> {
          long min = Long.MAX_VALUE;
          long max = Long.MIN_VALUE;
          for (int i = from; i < to; i++) {
            if (nulls == null || !nulls[i]) {
              long value = (floating ? Doubles.sortable(values[i]) : values[i]) ^ flip;
              min = Math.min(min, value);
              max = Math.max(max, value);
            }
          }
          minima[from / Blocks.SIZE] = min;
          maxima[from / Blocks.SIZE] = max;
        });
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int block = 0; block < blocks; block++) {
      min = Math.min(min, minima[block]);
      max = Math.max(max, maxima[block]);
    }
    int bits = min > max ? 0 : Long.SIZE - Long.numberOfLeadingZeros(max - min);
    return new Field(values, nulls, floating, flip, min, bits, change);
  }

  /**
   * Puts {@code width} of this field's bits, from {@code lowBit} up, in each entry at {@code
   * shift}.
   */
  void encode(long[] entries, int from, int to, long rowMask, int lowBit, int width, int shift) {
    long mask = (1L << width) - 1;
    for (int i = from; i < to; i++) {
      int row = (int) (entries[i] & rowMask);
      long value = floating ? Doubles.sortable(values[row]) : values[row];
      long piece = (((value ^ flip) - base) >>> lowBit) & mask;
      entries[i] ^= nulls != null && nulls[row] ? 0 : piece << shift;
    }
  }
}
