package dev.dovetail.core.catalog;

import java.util.List;

/** One immutable version of a table. A plan is valid for the versions that it was made from. */
public interface Table {
  TableSchema schema();

  long rowCount();

  ColumnStatistics statistics(int ordinal);

  /** Estimated distinct combinations of several columns, which a composite key needs as one. */
  double distinctCount(List<Integer> ordinals);
}
