package dev.dovetail.exec.scan;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table that can be scanned: a stored one, a file, or the rows of a table function. Its
 * statistics serve the optimizer, its shapes serve the compiler of expressions, and its {@link
 * Splits} serve the scan. Thread-safe.
 */
public interface TableSource extends Table {
  /** The optimizer knows a table only by its statistics, but every table in a plan is a source. */
  static TableSource of(Scan scan) {
    return (TableSource) scan.table();
  }

  /** What holds for every vector of a column. Operators rely on it, so a reader must enforce it. */
  ColumnShape shape(int ordinal);

  /** These columns of a few thousand typical rows, the same each time; null if there are none. */
  default @Nullable Batch sample(List<Integer> ordinals) {
    return null;
  }

  /**
   * The rows whose unique column has the keys in a column of another table's sample; null if they
   * would take long to find.
   */
  default @Nullable List<Partners> partnersOf(Vector keys, int count, int ordinal) {
    return null;
  }

  /**
   * Whether the rows lie in memory, in storage's encodings. Scanning them twice is then cheap, and
   * each column whose shape has a range is a {@link NarrowColumn}.
   */
  default boolean isInMemory() {
    return false;
  }

  /**
   * Divides the rows for one scan. Nothing is read yet.
   *
   * @param morselRows the size for a split, if the source can start reading at any row
   */
  Splits splits(int morselRows);
}
