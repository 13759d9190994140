package dev.dovetail.core.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One immutable version of a table. A plan is valid for the versions that it was made from. */
public interface Table {
  TableSchema schema();

  /**
   * Exact if it equals {@link #maxRowCount}. A large text file may only estimate it, and then has
   * at least two rows.
   */
  long rowCount();

  /** A true upper bound on the rows. */
  default long maxRowCount() {
    return rowCount();
  }

  ColumnStatistics statistics(int ordinal);

  /**
   * The least and the greatest value of a column, or null if they are not known. Unlike the bounds
   * in its statistics, both occur in the column.
   */
  default ColumnStatistics.@Nullable Range extremes(int ordinal) {
    return null;
  }

  /**
   * The estimated distinct values of one column, or combinations of several. It may cost more than
   * {@link #statistics}, since a file reads a sample for it.
   */
  double distinctCount(List<Integer> ordinals);

  /**
   * The share of the smaller table's combinations of some columns that the other table has too, in
   * the corresponding columns. It is 1 unless there is evidence against that.
   */
  default double sharedCombinations(
      List<Integer> ordinals, Table other, List<Integer> otherOrdinals) {
    return 1;
  }

  /** How many consecutive rows tend to share a column's value, as the items of one order do. */
  default double runLength(int ordinal) {
    return 1;
  }
}
