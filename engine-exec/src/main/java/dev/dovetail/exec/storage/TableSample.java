package dev.dovetail.exec.storage;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import dev.dovetail.exec.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * 2,048 rows of a table, or all of a smaller one, the same each time. One is drawn from each equal
 * stretch of the table, so that every row is equally likely and clustered values are met.
 *
 * <p>Reading a column's sample touches most of its pages, so only the columns asked for are read.
 */
final class TableSample {
  private static final int ROWS = 2048;
  private static final long SEED = 1;

  private final StoredTable table;
  private final MemoryAccount memory;
  private final int size;
  private final List<int[]> rowsOfChunk = new ArrayList<>();
  private final Map<Integer, Vector> columns = new HashMap<>();

  TableSample(StoredTable table, MemoryAccount memory) {
    this.table = table;
    this.memory = memory;
    long rowCount = table.rowCount();
    this.size = (int) Math.min(rowCount, ROWS);
    SplittableRandom random = new SplittableRandom(SEED);
    long[] picks = new long[size];
    Arrays.setAll(picks, i -> random.nextLong(i * rowCount / size, (i + 1) * rowCount / size));
    int[] rows = new int[size];
    int next = 0;
    long first = 0;
    for (Chunk chunk : table.chunks()) {
      int count = 0;
      while (next < size && picks[next] < first + chunk.rowCount()) {
        rows[count++] = (int) (picks[next++] - first);
      }
      rowsOfChunk.add(Arrays.copyOf(rows, count));
      first += chunk.rowCount();
    }
  }

  Rows rows(List<Integer> ordinals) {
    return new Rows(
        ordinals.stream().map(ordinal -> columns.computeIfAbsent(ordinal, this::read)).toList(),
        size);
  }

  private Vector read(int ordinal) {
    VectorBuilder column = new VectorBuilder(table.shape(ordinal).type(), memory);
    column.ensureCapacity(size);
    Vector values = new Vector();
    for (int chunk = 0; chunk < rowsOfChunk.size(); chunk++) {
      int[] rows = rowsOfChunk.get(chunk);
      table.chunks().get(chunk).column(ordinal).gather(rows, rows.length, values);
      column.append(values, 0, rows.length);
    }
    return column.finish();
  }
}
