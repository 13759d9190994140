package dev.dovetail.exec.joinfilter;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.hash.KeyCodes;
import dev.dovetail.exec.hash.KeyHasher;
import dev.dovetail.exec.hash.KeyPartitions;
import dev.dovetail.exec.kernel.Prefetch;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A blocked Bloom filter (Putze et al., 2007) whose block is one word: a key sets four bits of it,
 * so a test touches one cache line and takes one comparison. The price is some more bits per key
 * than a classic filter needs, about 12 for a false-positive rate of 1%.
 */
public final class BloomFilter implements KeyFilter {
  private static final int BITS_PER_KEY = 4;

  private final List<SqlType> types;
  private final long[] words;
  private final long keyCount;
  private final ColumnStatistics.@Nullable Range range;

  private BloomFilter(
      List<SqlType> types, long[] words, long keyCount, ColumnStatistics.@Nullable Range range) {
    this.types = types;
    this.words = words;
    this.keyCount = keyCount;
    this.range = range;
  }

  /** A filter of these keys, sized to have the set false-positive rate at {@code capacity} keys. */
  public static BloomFilter of(
      Rows keys, List<SqlType> types, long capacity, OperatorContext context) {
    long wordCount =
        1 + (long) (capacity / keysPerWord(context.settings().bloomFalsePositiveRate()));
    KeyCodes integers = KeyFilter.asIntegers(keys, types, context.workers());
    BloomFilter filter =
        new BloomFilter(
            types,
            context.memory().newLongs(wordCount),
            keys.rowCount(),
            integers == null ? null : integers.range());
    try (MemoryAccount temporary = context.memory().temporary()) {
      filter.addAll(keys, context.workers(), temporary);
    }
    return filter;
  }

  /** Each thread sets the bits of some ranges of words. */
  private void addAll(Rows keys, Workers workers, MemoryAccount memory) {
    long[] codes = KeyCodes.encode(keys, this::encode, workers, memory);
    ColumnStatistics.Range bounds = new ColumnStatistics.Range(0, ((long) words.length << 32) - 1);
    KeyPartitions partitions =
        KeyPartitions.byRange(
            new KeyCodes(codes, null, codes.length, bounds, false), Integer.SIZE, workers, memory);
    workers.forEach(
        partitions.count(), partition -> partitions.slices(partition).forEach(this::add));
  }

  /** A key's code is the number of its word, above the half of its hash that chooses the bits. */
  private void encode(Batch keys, long[] codes) {
    KeyHasher.hash(keys, types, codes);
    for (int i = 0, count = keys.rowCount(); i < count; i++) {
      codes[i] = (long) wordOf(codes[i]) << 32 | codes[i] & 0xFFFF_FFFFL;
    }
  }

  private void add(KeyPartitions.Slice slice) {
    long[] codes = slice.codes();
    for (int i = slice.from(); i < slice.to(); i++) {
      words[(int) (codes[i] >>> 32)] |= bitsOf(codes[i]);
    }
  }

  /**
   * The bitwise AND of two filters of one capacity. A key of both sets has its bits in both, so
   * this approximates the keys that join.
   */
  public BloomFilter and(BloomFilter other, MemoryAccount memory) {
    assert words.length == other.words.length;
    long[] both = memory.newLongs(words.length);
    Arrays.setAll(both, i -> words[i] & other.words[i]);
    ColumnStatistics.Range overlap =
        range == null || other.range == null
            ? null
            : new ColumnStatistics.Range(
                Math.max(range.min(), other.range.min()), Math.min(range.max(), other.range.max()));
    return new BloomFilter(types, both, Math.min(keyCount, other.keyCount), overlap);
  }

  /** The highest load at which the rate holds, by bisection. */
  private static double keysPerWord(double rate) {
    double low = 0;
    double high = 32;
    for (int step = 0; step < 12; step++) {
      double middle = (low + high) / 2;
      if (falsePositiveRate(middle) <= rate) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Averages over the Poisson-distributed number of keys that share the tested word. */
  private static double falsePositiveRate(double keysPerWord) {
    double clearAfterOneKey = Math.pow(1 - 1.0 / Long.SIZE, BITS_PER_KEY);
    double chance = Math.exp(-keysPerWord);
    double clear = 1;
    double rate = 0;
    for (int keys = 1; keys < 100; keys++) {
      chance *= keysPerWord / keys;
      clear *= clearAfterOneKey;
      double set = 1 - clear;
      // About one tested key in eleven has two of its four bits in one place, and needs only three.
      rate += chance * set * set * set * (0.909 * set + 0.091);
    }
    return rate;
  }

  private int wordOf(long hash) {
    return (int) ((hash >>> 32) * words.length >>> 32);
  }

  private static long bitsOf(long hash) {
    return 1L << (hash >>> 8) | 1L << (hash >>> 14) | 1L << (hash >>> 20) | 1L << (hash >>> 26);
  }

  @Override
  public String kind() {
    return "Bloom";
  }

  @Override
  public long byteSize() {
    return (long) words.length * Long.BYTES;
  }

  @Override
  public long keyCount() {
    return keyCount;
  }

  @Override
  public boolean mayOverlap(long min, long max) {
    return keyCount > 0 && (range == null || (min <= range.max() && max >= range.min()));
  }

  @Override
  public int select(Batch keys, long[] hashes, int[] positions) {
    KeyHasher.hash(keys, types, hashes);
    int count = keys.rowCount();
    if (words.length > Prefetch.CACHED_ELEMENTS) {
      for (int i = 0; i < count; i++) {
        positions[i] = wordOf(hashes[i]);
      }
      Prefetch.of(words, 1, positions, count);
    }
    int found = 0;
    for (int i = 0; i < count; i++) {
      long missing = bitsOf(hashes[i]) & ~words[wordOf(hashes[i])];
      positions[found] = i;
      found += (int) (~(missing | -missing) >>> 63);
    }
    return found;
  }
}
