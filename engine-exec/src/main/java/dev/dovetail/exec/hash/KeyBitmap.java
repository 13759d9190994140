package dev.dovetail.exec.hash;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.exec.memory.MemoryAccount;
import org.jspecify.annotations.Nullable;

/** An exact set of integers from a dense range: one bit for each possible value. */
public final class KeyBitmap {
  /** A bitmap this small stays in the second-level cache. */
  public static final long CACHED_BITS = 1L << 23;

  private static final long MOST_BITS = 1L << 30;

  /** Empty words at the end, so that a whole vector can be loaded from any word in use. */
  public static final int PADDING_WORDS = 16;

  private final long min;

  /** The bit after the largest key's. It is never set, and stands for all values out of range. */
  private final long outside;

  /** Words of 32 bits, the size that vector instructions gather best. */
  private final int[] words;

  public KeyBitmap(ColumnStatistics.Range range, MemoryAccount memory) {
    this.min = range.min();
    this.outside = range.max() - range.min() + 1;
    this.words = memory.newInts((outside >>> 5) + 1 + PADDING_WORDS);
  }

  /**
   * Whether a bitmap of this range is small beside so many keys, or else within {@code freeBits}.
   */
  public static boolean suits(ColumnStatistics.Range range, long keys, long freeBits) {
    long span = range.max() - range.min();
    long affordable = Math.max(freeBits, 1024 * keys);
    return span >= 0 && span < Math.min(MOST_BITS, affordable);
  }

  /** Bounds on the values not skipped; {@code [0, 0]} if there are none. */
  public static ColumnStatistics.Range rangeOf(
      long[] values, boolean @Nullable [] skipped, int count) {
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      if (skipped == null || !skipped[i]) {
        least = Math.min(least, values[i]);
        most = Math.max(most, values[i]);
      }
    }
    return least > most
        ? new ColumnStatistics.Range(0, 0)
        : new ColumnStatistics.Range(least, most);
  }

  public ColumnStatistics.Range range() {
    return new ColumnStatistics.Range(min, min + outside - 1);
  }

  public long byteSize() {
    return (long) words.length * Integer.BYTES;
  }

  /** Adds values that lie in the range. */
  public void addAll(long[] values, boolean @Nullable [] skipped, int count) {
    for (int i = 0; i < count; i++) {
      if (skipped == null || !skipped[i]) {
        long bit = values[i] - min;
        words[(int) (bit >>> 5)] |= 1 << bit;
      }
    }
  }

  public int cardinality() {
    int total = 0;
    for (int word : words) {
      total += Integer.bitCount(word);
    }
    return total;
  }

  /** Whether the set may hold a value from {@code from} to {@code to}. It looks at whole words. */
  public boolean mayOverlap(long from, long to) {
    long max = min + outside - 1;
    if (to < min || from > max) {
      return false;
    }
    int last = (int) (Math.min(to, max) - min >>> 5);
    for (int word = (int) (Math.max(from, min) - min >>> 5); word <= last; word++) {
      if (words[word] != 0) {
        return true;
      }
    }
    return false;
  }

  /** Writes the positions of the values that are in the set, and returns how many. */
  public int select(long[] values, int count, int[] positions) {
    int found = 0;
    for (int i = 0; i < count; i++) {
      long bit = bitOf(values[i]);
      positions[found] = i;
      found += words[(int) (bit >>> 5)] >>> bit & 1;
    }
    return found;
  }

  long bitOf(long value) {
    long bit = value - min;
    // Without a branch: random keys on both sides of the range would mispredict it.
    long beyond = (bit | outside - bit) >> 63;
    return bit ^ (bit ^ outside) & beyond;
  }

  /** Bit 0 stands for the range's minimum. */
  public int[] words() {
    return words;
  }
}
