package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Doubles;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out the statistics of one column from its encoded chunks. */
final class ColumnProfiler {
  /** The widest range of integers that is counted exactly, with a bit for each. */
  private static final long MAX_BITMAP_BITS = 1L << 27;

  /** Below this share of the rows, an estimated distinct count rules out uniqueness. */
  private static final double PERHAPS_UNIQUE = 0.95;

  private final StoredTable table;
  private final int ordinal;
  private final ColumnShape shape;
  private final Vector vector = new Vector();
  private boolean sorted;
  private long runs;

  ColumnProfiler(StoredTable table, int ordinal) {
    this.table = table;
    this.ordinal = ordinal;
    this.shape = table.shape(ordinal);
  }

  ColumnStatistics profile(@Nullable EarlierStatistics earlier, MemoryPool pool, Workers workers) {
    long rows = table.rowCount();
    long nullCount =
        table.chunks().stream().mapToLong(chunk -> chunk.column(ordinal).nullCount()).sum();
    ColumnStatistics.Range range =
        nullCount == rows || shape.type().isText() ? null : shape.range();
    if (earlier != null) {
      return carryOver(earlier, nullCount, range);
    }
    sorted = nullCount == 0 && countAscendingRuns(0);
    long exact = nullCount == rows ? 0 : sorted ? runs : countExactly();
    if (exact >= 0) {
      return new ColumnStatistics(nullCount, exact, range, exact == rows, sorted);
    }
    double estimate =
        ValueHashes.estimateDistinct(table.schema(), table.chunks(), List.of(ordinal), workers)
            - Long.signum(nullCount);
    boolean unique =
        nullCount == 0 && estimate >= PERHAPS_UNIQUE * rows - 2 && isUnique(pool, workers);
    return new ColumnStatistics(
        nullCount, unique ? rows : Math.clamp(estimate, 1, rows - nullCount), range, unique, false);
  }

  /**
   * Reads only the rows that have not been checked, and only if the column was sorted. A column
   * that was unique is known to have stayed so if it is the primary key, or if those rows strictly
   * ascend.
   */
  private ColumnStatistics carryOver(
      EarlierStatistics earlier, long nullCount, ColumnStatistics.@Nullable Range range) {
    ColumnStatistics old = earlier.statistics();
    long rows = table.rowCount();
    long first = Math.max(0, earlier.checkedRows() - 1);
    sorted = old.sorted() && nullCount == 0 && countAscendingRuns(first);
    boolean unique =
        table.schema().primaryKey().equals(List.of(ordinal))
            || (old.unique()
                && (earlier.checkedRows() == rows || (sorted && runs == rows - first)));
    double counted = shape.dictionary() == null ? old.distinctCount() : shape.dictionary().size();
    double distinct =
        unique ? (double) rows : Math.min(Math.max(1, counted), (double) (rows - nullCount));
    return new ColumnStatistics(nullCount, distinct, range, unique, sorted);
  }

  /**
   * Counts the runs of equal values from a row on, and gives up with false at the first descent.
   */
  private boolean countAscendingRuns(long firstRow) {
    long skipped = firstRow;
    Vector previous = new Vector();
    for (Chunk chunk : table.chunks()) {
      ColumnChunk column = chunk.column(ordinal);
      int from = (int) Math.min(skipped, chunk.rowCount());
      skipped -= from;
      if (from == chunk.rowCount()) {
        continue;
      }
      column.read(from, chunk.rowCount() - from, vector);
      int order = runs == 0 ? -1 : compare(previous, 0, vector, 0, shape.type());
      runs += order < 0 ? 1 : 0;
      if (order > 0 || !ascends(chunk.rowCount() - from)) {
        return false;
      }
      column.read(chunk.rowCount() - 1, 1, previous);
    }
    return true;
  }

  /** Whether the chunk in {@code vector} never descends. Counts the runs that start within it. */
  private boolean ascends(int count) {
    long[] values = vector.values();
    SqlType type = shape.type();
    boolean integers = shape.range() != null && !type.isText();
    int rises = 0;
    for (int row = 1; row < count; row++) {
      int order =
          integers
              ? Long.compare(values[row - 1], values[row])
              : compare(vector, row - 1, vector, row, type);
      if (order > 0) {
        return false;
      }
      rises += order < 0 ? 1 : 0;
    }
    runs += rises;
    return true;
  }

  /** The number of distinct values if it is cheap to know, or else -1. */
  private long countExactly() {
    // For text this is the range of codes. The dictionary may hold values that no row has any more.
    ColumnStatistics.Range range = shape.range();
    long affordable = Math.min(MAX_BITMAP_BITS, 64 * table.rowCount() + 65_536);
    if (range == null || Long.compareUnsigned(range.max() - range.min(), affordable) > 0) {
      return -1;
    }
    long[] seen = new long[(int) ((range.max() - range.min()) / Long.SIZE) + 1];
    for (Chunk chunk : table.chunks()) {
      // Unless all are NULL, the slot of a NULL repeats one of the chunk's values.
      if (chunk.column(ordinal).nullCount() < chunk.rowCount()) {
        chunk.column(ordinal).read(0, chunk.rowCount(), vector);
        mark(vector.values(), chunk.rowCount(), range.min(), seen);
      }
    }
    return Arrays.stream(seen).map(Long::bitCount).sum();
  }

  private static void mark(long[] values, int count, long min, long[] seen) {
    for (int i = 0; i < count; i++) {
      long bit = values[i] - min;
      seen[(int) (bit >>> 6)] |= 1L << bit;
    }
  }

  private boolean isUnique(MemoryPool pool, Workers workers) {
    if (table.schema().primaryKey().equals(List.of(ordinal))) {
      return true;
    }
    try (MemoryAccount memory = pool.open("statistics")) {
      // Where a hundredth of the values repeat, two of them nearly always meet in the first chunk.
      List<Chunk> all = table.chunks();
      return (all.size() == 1 || allDiffer(all.subList(0, 1), memory, workers))
          && allDiffer(all, memory, workers);
    } catch (SqlException e) {
      if (e.code() != ErrorCode.OUT_OF_MEMORY) {
        throw e;
      }
      return false; // Plans are still right without the guarantee.
    }
  }

  private boolean allDiffer(List<Chunk> chunks, MemoryAccount memory, Workers workers) {
    return DistinctHashes.allDiffer(table.schema(), chunks, List.of(ordinal), memory, workers);
  }

  /** SQL's order of two values that are not NULL. */
  static int compare(Vector a, int rowA, Vector b, int rowB, SqlType type) {
    long x = a.values()[rowA];
    long y = b.values()[rowB];
    if (type.isText()) {
      return a.strings().compare((int) x, b.strings(), (int) y);
    }
    if (type.isFloating()) {
      return Long.compare(Doubles.sortable(x), Doubles.sortable(y));
    }
    if (type.isWideDecimal()) {
      int upper = Long.compare(a.highAt(rowA), b.highAt(rowB));
      return upper != 0 ? upper : Long.compareUnsigned(x, y);
    }
    return Long.compare(x, y);
  }
}
