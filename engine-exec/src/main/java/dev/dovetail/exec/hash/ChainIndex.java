package dev.dovetail.exec.hash;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Workers;
import org.jspecify.annotations.Nullable;

/**
 * Finds a join's build rows by code. Rows of one code form a chain, in their original order: the
 * index gives its head, and {@link #next()} the rest. Read-only once built.
 *
 * <pre>
 *   row    0   1   2   3        find(7) = 0, find(9) = 1, find(8) = END
 *   code   7   9   7   7
 *   next   2  END  3  END
 * </pre>
 */
public sealed interface ChainIndex permits DenseChainIndex, HashChainIndex {
  int END = -1;

  /**
   * Indexes the codes that are not skipped. Each thread builds some {@link KeyPartitions}. An index
   * without a {@link #bitmap} goes on reading the array of codes.
   */
  static ChainIndex build(KeyCodes keys, boolean fastPaths, Workers workers, MemoryAccount memory) {
    long freeBits = Math.min(KeyBitmap.CACHED_BITS, 16_384L * (keys.count() + 1));
    // Codes that ascend are mostly looked up in order too, so that even a sparse index is cheap.
    long keysToPayFor = keys.ascending() ? keys.count() : keys.count() / 16;
    if (fastPaths && KeyBitmap.suits(keys.range(), keysToPayFor, freeBits)) {
      try (KeyPartitions partitions = KeyBitmap.partition(keys, workers, memory)) {
        return new DenseChainIndex(keys, partitions, workers, memory);
      }
    }
    try (KeyPartitions partitions = KeyPartitions.byHash(keys, workers, memory)) {
      return new HashChainIndex(keys, partitions, workers, memory);
    }
  }

  /** Writes the first row of each code's chain, or {@link #END}. */
  void find(long[] codes, int count, int[] heads);

  /** The row after each row in its chain; null if no code repeats. */
  int @Nullable [] next();

  /** The set of codes, if the index happens to hold it as a bitmap. */
  @Nullable KeyBitmap bitmap();
}
