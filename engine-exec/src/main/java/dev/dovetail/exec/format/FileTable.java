package dev.dovetail.exec.format;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.task.Workers;
import java.util.List;
import java.util.Map;

/**
 * Files named in a query, of which only the schema is known. Once the query is bound, the columns
 * that it needs are {@link #load loaded}, and the optimizer sees an ordinary table.
 */
public final class FileTable implements Table {
  private final FileSource source;
  private final TableSchema schema;
  private final Storage storage;

  /** Finds the columns, which for text means reading all of it. */
  public FileTable(
      String pathOrGlob, Map<String, String> options, Storage storage, Workers workers) {
    this.source = FileSource.open(pathOrGlob, options, null, storage, workers);
    this.storage = storage;
    this.schema =
        new TableSchema(
            pathOrGlob,
            source.columns().stream()
                .map(column -> new TableSchema.Field(column.name(), column.type(), false))
                .toList(),
            List.of());
  }

  /** A table of the given columns, which the caller must close. */
  public StoredTable load(List<Integer> ordinals, Workers workers) {
    ordinals.forEach(ordinal -> source.columns().get(ordinal).checkReadable());
    TableSchema needed =
        new TableSchema(
            schema.name(), ordinals.stream().map(schema.fields()::get).toList(), List.of());
    try (TableBuilder builder = storage.newTable(needed, workers)) {
      source.load(ordinals, Destination.allOf(builder), workers);
      return builder.finish();
    }
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  /** Unknown, and so large enough to promise nothing. */
  @Override
  public long rowCount() {
    return Integer.MAX_VALUE;
  }

  @Override
  public ColumnStatistics statistics(int ordinal) {
    return new ColumnStatistics(1, rowCount(), null, false, false);
  }

  @Override
  public double distinctCount(List<Integer> ordinals) {
    return rowCount();
  }
}
