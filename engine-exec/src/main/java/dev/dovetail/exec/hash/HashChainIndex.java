package dev.dovetail.exec.hash;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Blocks;
import dev.dovetail.exec.task.Workers;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The general index: hash tables from code to head, one per partition so that threads build apart.
 */
final class HashChainIndex implements ChainIndex {
  /** Codes whose slots are brought into the cache together. */
  private static final int PREFETCHED_CODES = 1024;

  /** The code of each row. */
  private final long[] stored;

  private final CodeTable[] tables;
  private final int @Nullable [] next;

  HashChainIndex(KeyCodes keys, KeyPartitions partitions, Workers workers, MemoryAccount memory) {
    int rowCount = keys.count();
    stored = keys.codes();
    tables = new CodeTable[partitions.count()];
    int[] links = memory.newInts(rowCount);
    Blocks.forEach(workers, 0, rowCount, (from, to) -> Arrays.fill(links, from, to, END));
    AtomicBoolean repeats = new AtomicBoolean();
    workers.forEach(
        tables.length,
        partition -> {
          CodeTable table = new CodeTable(partitions.size(partition), rowCount, memory);
          int[] scratch = new int[Math.min(PREFETCHED_CODES, rowCount)];
          // Rows are inserted from the last back, so that chains ascend.
          for (KeyPartitions.Slice slice : partitions.slices(partition).reversed()) {
            for (int to = slice.to(); to > slice.from(); to -= PREFETCHED_CODES) {
              workers.cancellation().check();
              int from = Math.max(slice.from(), to - PREFETCHED_CODES);
              if (insert(slice, from, to, table, links, scratch)) {
                repeats.set(true);
              }
            }
          }
          tables[partition] = table;
        });
    next = repeats.get() ? links : null;
    memory.release(repeats.get() ? 0 : (long) Integer.BYTES * rowCount);
  }

  /** Returns whether any of the codes was in the table already. */
  private boolean insert(
      KeyPartitions.Slice slice, int from, int to, CodeTable table, int[] links, int[] scratch) {
    long[] codes = slice.codes();
    // This brings the slots into the cache. Its results are not needed.
    table.peek(codes, from, to - from, scratch);
    boolean repeats = false;
    for (int i = to - 1; i >= from; i--) {
      int row = slice.rowAt(i);
      int following = table.put(codes[i], row, stored);
      if (following != CodeTable.ABSENT) {
        links[row] = following;
        repeats = true;
      }
    }
    return repeats;
  }

  @Override
  public void find(long[] codes, int count, int[] heads) {
    if (tables.length == 1) {
      tables[0].peek(codes, 0, count, heads);
    } else {
      CodeTable.peekPartitions(tables, codes, count, heads);
    }
    CodeTable.confirm(stored, codes, count, heads);
    for (int i = 0; i < count; i++) {
      if (heads[i] == CodeTable.UNSURE) {
        heads[i] = tableOf(codes[i]).get(codes[i], stored);
      }
    }
  }

  private CodeTable tableOf(long code) {
    return tables[KeyHasher.partition(code, tables.length)];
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
