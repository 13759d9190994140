package dev.dovetail.sql.datasets;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.function.Consumer;

/** Turns values that come a row at a time, left to right, into batches. */
final class RowWriter {
  private static final int BATCH_ROWS = 1024;

  private final TableSchema schema;
  private final Consumer<Batch> out;
  private final Vector[] columns;
  private int row;
  private int column;

  RowWriter(TableSchema schema, Consumer<Batch> out) {
    this.schema = schema;
    this.out = out;
    this.columns = new Vector[schema.fields().size()];
    Arrays.setAll(columns, i -> new Vector());
    startBatch();
  }

  /** Adds an integer, the unscaled value of a decimal, or the days of a date. */
  RowWriter add(long value) {
    columns[column].values()[row] = value;
    if (++column == columns.length) {
      column = 0;
      if (++row == BATCH_ROWS) {
        flush();
      }
    }
    return this;
  }

  RowWriter add(String text) {
    return add(columns[column].strings().add(text));
  }

  RowWriter addNull() {
    columns[column].writableNulls(BATCH_ROWS)[row] = true;
    return add(0);
  }

  void flush() {
    out.accept(new Rows(Arrays.asList(columns), row));
    startBatch();
  }

  private void startBatch() {
    row = 0;
    for (int i = 0; i < columns.length; i++) {
      columns[i].reset(BATCH_ROWS);
      if (schema.fields().get(i).type().isText()) {
        columns[i].resetStrings();
      }
    }
  }
}
