package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Builds tables from boxed rows and reads them back. */
public final class TestTables {
  private TestTables() {}

  public static Workers workers(int threads) {
    return new Workers(threads, new Cancellation());
  }

  /** Columns named c0, c1 and so on. */
  public static TableSchema schema(List<Integer> primaryKey, SqlType... types) {
    return new TableSchema(
        "t",
        IntStream.range(0, types.length)
            .mapToObj(i -> new TableSchema.Field("c" + i, types[i], false))
            .toList(),
        primaryKey.isEmpty()
            ? List.of()
            : List.of(new Constraint.Key("t_pkey", primaryKey, Constraint.Key.Kind.PRIMARY)));
  }

  public static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  public static Rows batch(TableSchema schema, List<List<Object>> rows) {
    List<Vector> columns = new ArrayList<>();
    for (int i = 0; i < schema.fields().size(); i++) {
      int ordinal = i;
      columns.add(new Vector());
      Boxing.fill(
          columns.get(i),
          rows.stream().map(row -> row.get(ordinal)).toList(),
          schema.fields().get(i).type());
    }
    return new Rows(columns, rows.size());
  }

  public static StoredTable finish(TableBuilder builder, List<List<Object>> rows) {
    try (builder) {
      builder.append(batch(builder.schema(), rows));
      return builder.finish();
    }
  }

  public static List<List<Object>> rowsOf(StoredTable table) {
    List<List<Object>> rows = new ArrayList<>();
    for (Chunk chunk : table.chunks()) {
      List<Vector> columns = new ArrayList<>();
      for (int i = 0; i < table.schema().fields().size(); i++) {
        columns.add(new Vector());
        chunk.column(i).read(0, chunk.rowCount(), columns.get(i));
      }
      rows.addAll(rowsOf(new Rows(columns, chunk.rowCount()), table.schema()));
    }
    return rows;
  }

  public static List<List<Object>> rowsOf(Batch batch, TableSchema schema) {
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < batch.rowCount(); row++) {
      List<Object> values = new ArrayList<>();
      for (int i = 0; i < batch.columnCount(); i++) {
        values.add(Boxing.get(batch.column(i), row, schema.fields().get(i).type()));
      }
      rows.add(values);
    }
    return rows;
  }

  /** A schema with a column for every type and encoding. */
  public static TableSchema everyType() {
    return schema(
        List.of(),
        SqlType.BOOLEAN,
        SqlType.SMALLINT,
        SqlType.INTEGER,
        SqlType.BIGINT,
        SqlType.decimal(9, 2),
        SqlType.decimal(38, 4),
        SqlType.REAL,
        SqlType.DOUBLE,
        SqlType.VARCHAR,
        SqlType.VARCHAR,
        SqlType.DATE,
        SqlType.TIMESTAMP,
        SqlType.INTERVAL);
  }

  /** Rows of {@link #everyType}, with NULLs, whose values grow so that chunks differ in width. */
  public static List<List<Object>> randomRows(int count, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<List<Object>> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      boolean late = i >= Chunk.MAX_ROWS || i == count - 1;
      List<Object> row =
          row(
              random.nextBoolean(),
              random.nextLong(-128, 128),
              late ? random.nextInt() : random.nextLong(999),
              random.nextLong(),
              BigDecimal.valueOf(random.nextInt(-99_999, 99_999), 2),
              new BigDecimal(BigInteger.valueOf(random.nextLong()).shiftLeft(late ? 60 : 0), 4),
              (double) random.nextFloat(),
              random.nextGaussian(),
              "é" + random.nextInt(late ? 300 : 20),
              "a,\"b\"\n".repeat(i % 3) + random.nextLong(),
              LocalDate.ofEpochDay(random.nextInt(-40_000, 40_000)),
              LocalDateTime.ofEpochSecond(
                  random.nextInt(), 1000 * random.nextInt(1_000_000), ZoneOffset.UTC),
              new Interval(random.nextInt(-20, 20), random.nextInt(-40, 40), random.nextInt()));
      row.set(random.nextInt(row.size()), null);
      rows.add(row);
    }
    return rows;
  }
}
