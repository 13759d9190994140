package dev.dovetail.sql.datasets;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.exec.storage.StoredTable;
import java.util.List;

/** Adapts a generator library to storage. Its rows must not depend on the number of threads. */
interface TableGenerator {
  /** Changes whenever the rows would, so that cached tables are made again. */
  String version();

  List<TableSchema> schemas();

  /** Adds each table to {@code out} when it is done, in the order of {@link #schemas}. */
  void generate(Generation generation, List<StoredTable> out);
}
