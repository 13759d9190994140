package dev.dovetail.exec.hash;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Blocks;
import dev.dovetail.exec.task.Workers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The general index: hash tables from code to head, one per partition so that threads build apart.
 */
final class HashChainIndex implements ChainIndex {
  /** Codes whose slots are brought into the cache together. */
  private static final int PREFETCHED_CODES = 1024;

  private final CodeTable[] tables;
  private final int @Nullable [] next;

  HashChainIndex(int rowCount, KeyPartitions partitions, Workers workers, MemoryAccount memory) {
    tables = new CodeTable[partitions.count()];
    int[] links = memory.newInts(rowCount);
    Blocks.forEach(workers, 0, rowCount, (from, to) -> Arrays.fill(links, from, to, END));
    workers.forEach(
        tables.length,
        partition -> {
          CodeTable table = new CodeTable(partitions.size(partition), 0, memory);
          int[] scratch = new int[Math.min(PREFETCHED_CODES, rowCount)];
          // Rows are inserted from the last back, so that chains ascend.
          for (KeyPartitions.Slice slice : partitions.slices(partition).reversed()) {
            for (int to = slice.to(); to > slice.from(); to -= PREFETCHED_CODES) {
              workers.cancellation().check();
              int from = Math.max(slice.from(), to - PREFETCHED_CODES);
              insert(slice, from, to, table, links, scratch);
            }
          }
          tables[partition] = table;
        });
    boolean repeats = Arrays.stream(tables).mapToInt(CodeTable::size).sum() < partitions.size();
    next = repeats ? links : null;
    memory.release(repeats ? 0 : (long) Integer.BYTES * rowCount);
  }

  private static void insert(
      KeyPartitions.Slice slice, int from, int to, CodeTable table, int[] links, int[] scratch) {
    long[] codes = slice.codes();
    // This loop has no branch, so its cache misses overlap. Its results are not needed.
    for (int i = from; i < to; i++) {
      scratch[i - from] = table.peek(codes[i]);
    }
    for (int i = to - 1; i >= from; i--) {
      int row = slice.rowAt(i);
      int following = table.put(codes[i], row);
      if (following != CodeTable.ABSENT) {
        links[row] = following;
      }
    }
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
