package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.exec.hash.GroupTable;
import dev.dovetail.exec.hash.KeyHasher;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/**
 * The general case: shared group tables, one per partition of the keys, each under its own lock.
 */
final class SeenKeyTables implements SeenKeys {
  private final int threads;
  private final GroupTable[] tables;
  private final Lock[] locks;

  SeenKeyTables(List<ColumnShape> shapes, double estimatedKeys, OperatorContext context) {
    threads = context.workers().threads();
    tables = new GroupTable[threads == 1 ? 1 : Integer.highestOneBit(Math.min(64, 4 * threads))];
    Arrays.setAll(
        tables,
        _ ->
            GroupTable.create(
                shapes,
                new GroupTable.Sizing(0, (long) estimatedKeys / tables.length),
                context.settings().fastPaths(),
                context.memory()));
    locks = Stream.generate(ReentrantLock::new).limit(tables.length).toArray(Lock[]::new);
  }

  @Override
  public Recorder open(int slot) {
    // Threads start at different partitions, so that they do not queue behind each other.
    int firstPartition = slot * tables.length / threads;
    return new Recorder() {
      private final Vector codes = new Vector();
      private final Selection[] rowsOf =
          Stream.generate(Selection::new).limit(tables.length).toArray(Selection[]::new);
      private final SelectedBatch picked = new SelectedBatch();
      private final Selection groupOfRow = new Selection();
      private final BitSet opened = new BitSet();

      @Override
      public void record(Batch keys, boolean[] first) {
        divide(keys);
        Arrays.fill(first, 0, keys.rowCount(), false);

        // A partition that another thread holds is put off until the rest are done.
        for (int i = 0; i < tables.length; i++) {
          int partition = (firstPartition + i) % tables.length;
          if (rowsOf[partition].count() > 0 && locks[partition].tryLock()) {
            insertAndUnlock(partition, keys, first);
          }
        }
        for (int i = 0; i < tables.length; i++) {
          int partition = (firstPartition + i) % tables.length;
          if (rowsOf[partition].count() > 0) {
            locks[partition].lock();
            insertAndUnlock(partition, keys, first);
          }
        }
      }

      private void divide(Batch keys) {
        int count = keys.rowCount();
        long[] rowCodes = codes.reset(count);
        tables[0].encode(keys, rowCodes);
        int[][] lists = new int[tables.length][];
        Arrays.setAll(lists, partition -> rowsOf[partition].writable(count));
        int[] sizes = new int[tables.length];
        for (int row = 0; row < count; row++) {
          int partition = KeyHasher.partition(rowCodes[row], tables.length);
          lists[partition][sizes[partition]++] = row;
        }
        for (int partition = 0; partition < tables.length; partition++) {
          rowsOf[partition].setCount(sizes[partition]);
        }
      }

      private void insertAndUnlock(int partition, Batch keys, boolean[] first) {
        Selection rows = rowsOf[partition];
        int known = tables[partition].size();
        int[] groups;
        try {
          groups = groupOfRow.writable(rows.count());
          tables[partition].assign(picked.select(keys, rows), groups);
        } finally {
          locks[partition].unlock();
        }
        opened.clear();
        for (int i = 0; i < rows.count(); i++) {
          if (groups[i] >= known && !opened.get(groups[i] - known)) {
            opened.set(groups[i] - known);
            first[rows.rows()[i]] = true;
          }
        }
        rows.setCount(0);
      }
    };
  }
}
