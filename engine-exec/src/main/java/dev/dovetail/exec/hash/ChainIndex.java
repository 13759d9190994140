package dev.dovetail.exec.hash;

import dev.dovetail.core.catalog.ColumnStatistics;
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

  /** Indexes the first {@code count} codes, except those skipped. */
  static ChainIndex build(
      long[] codes,
      boolean @Nullable [] skipped,
      int count,
      boolean fastPaths,
      Workers workers,
      MemoryAccount memory) {
    ColumnStatistics.Range range = KeyBitmap.rangeOf(codes, skipped, count);
    return fastPaths
            && KeyBitmap.suits(range, count, Math.min(KeyBitmap.CACHED_BITS, 16_384L * (count + 1)))
        ? new DenseChainIndex(codes, skipped, count, range, workers, memory)
        : new HashChainIndex(codes, skipped, count, workers, memory);
  }

  /** Writes the first row of each code's chain, or {@link #END}. */
  void find(long[] codes, int count, int[] heads);

  /** The row after each row in its chain; null if no code repeats. */
  int @Nullable [] next();

  /** The set of codes, if the index happens to hold it as a bitmap. */
  @Nullable KeyBitmap bitmap();
}
