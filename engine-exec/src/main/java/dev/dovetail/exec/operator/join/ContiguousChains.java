package dev.dovetail.exec.operator.join;

import dev.dovetail.exec.hash.ChainIndex;
import dev.dovetail.exec.memory.MemoryAccount;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Fast path: a join table's chains, each copied into one stretch of an array. Following a chain
 * waits for every link in turn, whereas a stretch is copied at once.
 *
 * <pre>
 *   row        0   1   2   3
 *   next       2  END  3  END        rows: 0 2 3 | 1
 *   place      0   3   1   2
 *   remaining  3   1   2   1
 * </pre>
 */
final class ContiguousChains {
  private final int[] rows;
  private final int[] places;
  private final int[] remaining;

  private ContiguousChains(int[] next, MemoryAccount memory) {
    rows = memory.newInts(next.length);
    places = memory.newInts(next.length);
    remaining = memory.newInts(next.length);
    // A link counts only if it leads to a later row: one that is in no chain may link to row 0.
    for (int row = next.length - 1; row >= 0; row--) {
      remaining[row] = 1 + (next[row] > row ? remaining[next[row]] : 0);
    }
    for (int row = 0, free = 0; row < next.length; row++) {
      boolean isHead = places[row] == 0;
      if (isHead) {
        places[row] = free;
        free += remaining[row];
      }
      rows[places[row]] = row;
      if (next[row] > row) {
        places[next[row]] = places[row] + 1;
      }
    }
  }

  /** The length of the chain from this row on. */
  int remaining(int row) {
    return remaining[row];
  }

  /** Copies so many rows of a chain, and returns the one after them or {@link ChainIndex#END}. */
  int copy(int first, int count, int[] target, int at) {
    System.arraycopy(rows, places[first], target, at, count);
    return count < remaining[first] ? rows[places[first] + count] : ChainIndex.END;
  }

  /** Makes the copy once probing has shown that it pays, so that most joins never do. */
  static final class WhenWorthwhile {
    private static final int PAIRS_PER_BUILD_ROW = 3;
    private static final int FEWEST_PAIRS = 100_000;

    /** A query can do without the copy, so it may take only an eighth of the free memory. */
    private static final int MEMORY_DIVISOR = 8;

    private final int[] next;
    private final MemoryAccount memory;
    private final AtomicLong pairsInLongChains = new AtomicLong();
    private volatile @Nullable ContiguousChains chains;

    WhenWorthwhile(int[] next, MemoryAccount memory) {
      this.next = next;
      this.memory = memory;
    }

    @Nullable ContiguousChains get() {
      return chains;
    }

    /** The one thread that crosses the threshold makes the copy, while the others go on. */
    void countPairsInLongChains(int pairs) {
      long threshold = Math.max(FEWEST_PAIRS, (long) PAIRS_PER_BUILD_ROW * next.length);
      long before = pairsInLongChains.getAndAdd(pairs);
      if (before < threshold
          && before + pairs >= threshold
          && 3L * Integer.BYTES * next.length < memory.freeInPool() / MEMORY_DIVISOR) {
        chains = new ContiguousChains(next, memory);
      }
    }
  }
}
