package dev.dovetail.sql.api;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.arrow.ArrowConversion;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A caller's Arrow data: its columns, and something that hands over its rows in batches, once. */
record ArrowInput(List<TableSchema.Field> fields, Consumer<Consumer<Batch>> contents) {
  private static final int BATCH_ROWS = 8192;

  static ArrowInput of(VectorSchemaRoot rows) {
    return new ArrowInput(fieldsOf(rows.getSchema(), null), into -> copy(rows, null, into));
  }

  static ArrowInput of(ArrowReader reader) {
    // Dictionaries arrive with the first batch, and the columns' types depend on them.
    boolean hasRows = read(reader::loadNextBatch);
    VectorSchemaRoot batch = read(reader::getVectorSchemaRoot);
    return new ArrowInput(
        fieldsOf(batch.getSchema(), reader),
        into -> {
          for (boolean more = hasRows; more; more = read(reader::loadNextBatch)) {
            copy(batch, reader, into);
          }
        });
  }

  private static List<TableSchema.Field> fieldsOf(
      Schema schema, @Nullable DictionaryProvider dictionaries) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<TableSchema.Field> fields =
        schema.getFields().stream()
            .map(field ->
                new TableSchema.Field(
                    field.getName(), ArrowConversion.toSqlType(field, dictionaries), false))
            .toList();
    if (fields.isEmpty()
        || !fields.stream().allMatch(field -> field.name() != null && names.add(field.name()))) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          "a table needs one or more columns with different names, not " + schema);
    }
    return fields;
  }

  private static void copy(
      VectorSchemaRoot rows, @Nullable DictionaryProvider dictionaries, Consumer<Batch> into) {
    List<Vector> columns =
        Stream.generate(Vector::new).limit(rows.getFieldVectors().size()).toList();
    for (int from = 0; from < rows.getRowCount(); from += BATCH_ROWS) {
      int count = Math.min(BATCH_ROWS, rows.getRowCount() - from);
      for (int column = 0; column < columns.size(); column++) {
        ArrowConversion.read(
            rows.getVector(column), dictionaries, from, count, columns.get(column));
      }
      into.accept(new Rows(columns, count));
    }
  }

  private static <T> T read(Callable<T> step) {
    try {
      return step.call();
    } catch (SqlException e) {
      throw e;
    } catch (Exception e) {
      throw new SqlException(ErrorCode.IO, "cannot read the Arrow data: " + e.getMessage(), e);
    }
  }
}
