package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.hash.GroupTable;
import dev.dovetail.exec.hash.KeyComparer;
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
  /** The size, in bits, of each thread's table of the keys that it met last. */
  private static final int RECENT_BITS = 10;

  private final List<SqlType> types;
  private final int threads;
  private final GroupTable[] tables;
  private final Lock[] locks;

  SeenKeyTables(List<ColumnShape> shapes, double estimatedKeys, OperatorContext context) {
    types = ColumnShape.typesOf(shapes);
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
      private final Vector pickedCodes = new Vector();
      private final int[] recentRows = new int[1 << RECENT_BITS];
      private final Selection repeatRows = new Selection();
      private final Selection earlierRows = new Selection();
      private final KeyComparer comparer = new KeyComparer(types);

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

      /**
       * Lists the rows by partition. Most repeats within the batch are left out, or a frequent key
       * would have all threads queue at its partition.
       */
      private void divide(Batch keys) {
        int count = keys.rowCount();
        long[] rowCodes = codes.reset(count);
        tables[0].encode(keys, rowCodes);
        int[][] lists = new int[tables.length][];
        Arrays.setAll(lists, partition -> rowsOf[partition].writable(count));
        int[] sizes = new int[tables.length];
        int[] repeats = repeatRows.writable(count);
        int[] earlier = earlierRows.writable(count);
        int repeated = 0;
        for (int row = 0; row < count; row++) {
          int slot = (int) (KeyHasher.mix(rowCodes[row]) >>> Long.SIZE - RECENT_BITS);
          // The entry may be left from another batch, and so name any row.
          int recent = recentRows[slot];
          recentRows[slot] = row;
          if (rowCodes[Math.min(recent, row)] == rowCodes[row] && recent < row) {
            repeats[repeated] = row;
            earlier[repeated++] = recent;
          } else {
            int partition = KeyHasher.partition(rowCodes[row], tables.length);
            lists[partition][sizes[partition]++] = row;
          }
        }
        boolean[] differs = comparer.differences(keys, repeats, keys, earlier, repeated);
        for (int i = 0; i < repeated; i++) {
          if (differs[i]) {
            int partition = KeyHasher.partition(rowCodes[repeats[i]], tables.length);
            lists[partition][sizes[partition]++] = repeats[i];
          }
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
          pickedCodes.gather(codes, rows.rows(), rows.count());
          tables[partition].assign(picked.select(keys, rows), pickedCodes.values(), groups);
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
