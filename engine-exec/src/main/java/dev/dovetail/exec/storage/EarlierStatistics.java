package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.ColumnStatistics;

/**
 * A column's statistics from an earlier version of its table, which spare the next version from
 * reading the whole column.
 *
 * @param checkedRows the leading rows for which {@code sorted} and {@code unique} still hold
 * @param changedRows the rows inserted, updated or deleted since the values were last counted
 */
record EarlierStatistics(ColumnStatistics statistics, long checkedRows, long changedRows) {
  EarlierStatistics afterInsert(long rows) {
    return new EarlierStatistics(statistics, checkedRows, changedRows + rows);
  }

  /** What is left of rows in order is in order, and what is left of distinct ones is distinct. */
  EarlierStatistics afterDelete(long rows) {
    return new EarlierStatistics(statistics, Math.max(0, checkedRows - rows), changedRows + rows);
  }

  EarlierStatistics afterUpdate(long rows) {
    return new EarlierStatistics(statistics, 0, changedRows + rows);
  }

  /** Whether the counts are still near enough. A small table is cheap to count again. */
  boolean suits(long tableRows) {
    return changedRows <= tableRows / 8 && tableRows > Chunk.MAX_ROWS / 4;
  }
}
