package dev.dovetail.exec.format;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.exec.storage.RowProducer;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** The columns of a table that a file fills, in the file's order. The others get NULL. */
public record Destination(TableBuilder table, List<Integer> ordinals) {
  public static Destination allOf(TableBuilder table) {
    return new Destination(
        table, IntStream.range(0, table.schema().fields().size()).boxed().toList());
  }

  /** Those columns alone. One that is part of the primary key is NOT NULL. */
  public TableSchema schema() {
    TableSchema whole = table.schema();
    List<TableSchema.Field> fields = new ArrayList<>();
    for (int ordinal : ordinals) {
      TableSchema.Field field = whole.fields().get(ordinal);
      boolean required = field.notNull() || whole.primaryKey().contains(ordinal);
      fields.add(new TableSchema.Field(field.name(), field.type(), required));
    }
    return new TableSchema(whole.name(), fields, List.of());
  }

  /** As {@link TableBuilder#appendAll}, for rows of {@link #schema}. */
  public long appendAll(Iterator<RowProducer> producers) {
    if (equals(allOf(table))) {
      return table.appendAll(producers);
    }
    return table.appendAll(
        new Iterator<>() {
          @Override
          public boolean hasNext() {
            return producers.hasNext();
          }

          @Override
          public RowProducer next() {
            RowProducer producer = producers.next();
            return out -> producer.produce(batch -> out.accept(widen(batch)));
          }
        });
  }

  private Batch widen(Batch batch) {
    List<Vector> columns = new ArrayList<>();
    for (TableSchema.Field field : table.schema().fields()) {
      int source = ordinals.indexOf(columns.size());
      Vector column = source < 0 ? new Vector() : batch.column(source);
      if (source < 0) {
        column.fillWithNulls(batch.rowCount(), field.type().isText() ? StringPool.EMPTY : null);
      }
      columns.add(column);
    }
    return new Rows(columns, batch.rowCount());
  }
}
