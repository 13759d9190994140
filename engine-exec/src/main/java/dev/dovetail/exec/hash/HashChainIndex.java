package dev.dovetail.exec.hash;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Workers;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The general index: hash tables from code to head, one per partition so that threads build apart.
 */
final class HashChainIndex implements ChainIndex {
  private static final int ROWS_WORTH_A_THREAD = 20_000;
  private static final int BLOCK = 1024;

  private final CodeTable[] tables;
  private final int @Nullable [] next;

  HashChainIndex(
      long[] codes,
      boolean @Nullable [] skipped,
      int count,
      Workers workers,
      MemoryAccount memory) {
    // Each builder reads all the codes to pick its own, which stops paying past a few of them.
    int partitions =
        Integer.highestOneBit(
            Math.clamp(count / ROWS_WORTH_A_THREAD, 1, Math.min(16, workers.threads())));
    tables = new CodeTable[partitions];
    int[] links = memory.newInts(count);
    AtomicBoolean repeats = new AtomicBoolean();
    workers.forEach(
        partitions,
        partition -> {
          tables[partition] = new CodeTable(count / partitions + BLOCK, 0, memory);
          if (insertPartition(codes, skipped, count, partition, links, workers.cancellation())) {
            repeats.set(true);
          }
        });
    next = repeats.get() ? links : null;
  }

  /** Inserts from the last row back, so that chains ascend. Returns whether a code repeated. */
  private boolean insertPartition(
      long[] codes,
      boolean @Nullable [] skipped,
      int count,
      int partition,
      int[] links,
      Cancellation cancellation) {
    CodeTable table = tables[partition];
    int[] own = new int[BLOCK];
    int inserted = 0;
    for (int end = count; end > 0; end -= BLOCK) {
      cancellation.check();
      int found = 0;
      for (int row = end - 1; row >= Math.max(0, end - BLOCK); row--) {
        own[found] = row;
        found +=
            KeyHasher.partition(codes[row], tables.length) == partition
                    && (skipped == null || !skipped[row])
                ? 1
                : 0;
      }
      table.ensureRoom(found);
      // Peeking first only warms the cache, many slots at a time.
      for (int i = 0; i < found; i++) {
        links[own[i]] = table.peek(codes[own[i]]);
      }
      for (int i = 0; i < found; i++) {
        links[own[i]] = table.put(codes[own[i]], own[i]);
      }
      inserted += found;
    }
    return table.size() < inserted;
  }

  @Override
  public void find(long[] codes, int count, int[] heads) {
    for (int i = 0; i < count; i++) {
      heads[i] = tables[KeyHasher.partition(codes[i], tables.length)].peek(codes[i]);
    }
    for (int i = 0; i < count; i++) {
      if (heads[i] < 0) {
        heads[i] = tables[KeyHasher.partition(codes[i], tables.length)].get(codes[i]);
      }
    }
  }

  @Override
  public int @Nullable [] next() {
    return next;
  }

  @Override
  public @Nullable KeyBitmap bitmap() {
    return null;
  }
}
