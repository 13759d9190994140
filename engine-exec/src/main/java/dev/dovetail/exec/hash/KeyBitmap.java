package dev.dovetail.exec.hash;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Workers;
import java.util.Arrays;

/** An exact set of integers from a dense range: one bit for each possible value. */
public final class KeyBitmap {
  /** A bitmap this small stays in the second-level cache. */
  public static final long CACHED_BITS = 1L << 23;

  private static final long MOST_BITS = 1L << 30;

  /** A cache line holds 2 to this power of bits. */
  private static final int CACHE_LINE_SHIFT = 9;

  /** Empty words at the end, so that a whole vector can be loaded from any word in use. */
  public static final int PADDING_WORDS = 16;

  private final long min;

  /** The bit after the largest key's. It is never set, and stands for all values out of range. */
  private final long outside;

  /** Words of 32 bits, the size that vector instructions gather best. */
  private final int[] words;

  /** The first word of each partition that it was built from, and then the end of the last. */
  private final int[] firstWords;

  /** The bits set before each partition, and then in all. */
  private final int[] bitsBefore;

  public static KeyBitmap of(KeyCodes keys, Workers workers, MemoryAccount memory) {
    try (KeyPartitions partitions = partition(keys, workers, memory)) {
      return new KeyBitmap(keys.range(), partitions, workers, memory);
    }
  }

  /** Divides the keys so that no two partitions set bits in one word. */
  static KeyPartitions partition(KeyCodes keys, Workers workers, MemoryAccount memory) {
    return KeyPartitions.byRange(keys, CACHE_LINE_SHIFT, workers, memory);
  }

  KeyBitmap(
      ColumnStatistics.Range range,
      KeyPartitions partitions,
      Workers workers,
      MemoryAccount memory) {
    this.min = range.min();
    this.outside = range.max() - range.min() + 1;
    this.words = memory.newInts((outside >>> 5) + 1 + PADDING_WORDS);
    this.firstWords = new int[partitions.count() + 1];
    this.bitsBefore = new int[partitions.count() + 1];
    Arrays.setAll(
        firstWords, part -> (int) Math.min(words.length, partitions.firstOffset(part) >>> 5));
    workers.forEach(
        partitions.count(),
        partition -> {
          partitions.slices(partition).forEach(this::add);
          bitsBefore[partition + 1] = countBits(firstWords[partition], firstWords[partition + 1]);
        });
    for (int partition = 0; partition < partitions.count(); partition++) {
      bitsBefore[partition + 1] += bitsBefore[partition];
    }
  }

  private void add(KeyPartitions.Slice slice) {
    long[] codes = slice.codes();
    for (int i = slice.from(); i < slice.to(); i++) {
      long bit = codes[i] - min;
      words[(int) (bit >>> 5)] |= 1 << bit;
    }
  }

  private int countBits(int fromWord, int toWord) {
    int total = 0;
    for (int word = fromWord; word < toWord; word++) {
      total += Integer.bitCount(words[word]);
    }
    return total;
  }

  int firstWord(int partition) {
    return firstWords[partition];
  }

  int bitsBefore(int partition) {
    return bitsBefore[partition];
  }

  /**
   * Whether a bitmap of this range is small beside so many keys, or else within {@code freeBits}.
   */
  public static boolean suits(ColumnStatistics.Range range, long keys, long freeBits) {
    long span = range.max() - range.min();
    long affordable = Math.max(freeBits, 1024 * keys);
    return span >= 0 && span < Math.min(MOST_BITS, affordable);
  }

  public ColumnStatistics.Range range() {
    return new ColumnStatistics.Range(min, min + outside - 1);
  }

  public long byteSize() {
    return (long) words.length * Integer.BYTES;
  }

  public int cardinality() {
    return bitsBefore[bitsBefore.length - 1];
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
    bitsOf(values, count, positions);
    return keepSet(words, count, positions);
  }

  /** Replaces the numbers of bits by the positions of those that are set. */
  private static int keepSet(int[] words, int count, int[] bits) {
    int found = 0;
    for (int i = 0; i < count; i++) {
      int bit = bits[i];
      bits[found] = i;
      found += words[bit >>> 5] >>> bit & 1;
    }
    return found;
  }

  /** In a loop of its own, the compiler vectorizes this step. */
  void bitsOf(long[] values, int count, int[] bits) {
    for (int i = 0; i < count; i++) {
      bits[i] = (int) bitOf(values[i]);
    }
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
