package dev.dovetail.bench;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.storage.Chunk;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Vector;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** The peer: DuckDB in our dialect, with its tables in memory and checkpointed, its faster form. */
final class DuckDb {
  private static final String DATABASE = "peer";

  private DuckDb() {}

  static Contender open(int threads) throws SQLException {
    Contender duckDb = new Contender("DuckDB", DriverManager.getConnection("jdbc:duckdb:"));
    duckDb.execute(
        """
        SET autoinstall_known_extensions = false;
        SET threads = %d;
        SET integer_division = true;
        SET default_null_order = 'nulls_last_on_asc_first_on_desc';
        ATTACH ':memory:' AS %s (COMPRESS);
        USE %<s\
        """
            .formatted(threads, DATABASE));
    return duckDb;
  }

  /**
   * Moves the tables to DuckDB's default database, which compresses nothing and so writes faster.
   */
  static void decompress(Contender duckDb) throws SQLException {
    duckDb.execute("COPY FROM DATABASE %s TO memory; USE memory; DETACH %<s".formatted(DATABASE));
  }

  /** Gives DuckDB the same rows in the same order, from the cache file if there is one. */
  static void load(Contender duckDb, List<StoredTable> tables, @Nullable Path cache)
      throws IOException, SQLException {
    if (cache == null) {
      append(duckDb, DATABASE, tables);
    } else {
      if (!Files.exists(cache)) {
        Path partial = Path.of(cache + "." + ProcessHandle.current().pid());
        duckDb.execute("ATTACH " + quote(partial) + " AS cache");
        append(duckDb, "cache", tables);
        duckDb.execute("DETACH cache");
        Files.move(partial, cache, StandardCopyOption.ATOMIC_MOVE);
      }
      duckDb.execute(
          "ATTACH "
              + quote(cache)
              + " AS cache (READ_ONLY); COPY FROM DATABASE cache TO "
              + DATABASE
              + "; DETACH cache");
    }
    duckDb.execute("CHECKPOINT " + DATABASE);
  }

  static String quote(Path file) {
    return "'" + file.toString().replace("'", "''") + "'";
  }

  /**
   * A column list for CREATE TABLE. It has no keys, as DuckDB's own TPC generators declare none.
   */
  static String columns(TableSchema schema) {
    return schema.fields().stream()
        .map(field -> field.name() + " " + field.type() + (field.notNull() ? " NOT NULL" : ""))
        .collect(Collectors.joining(", ", "(", ")"));
  }

  /** Reads the chunks directly, since a query would warm up our executor before its first run. */
  private static void append(Contender duckDb, String database, List<StoredTable> tables)
      throws SQLException {
    for (StoredTable table : tables) {
      TableSchema schema = table.schema();
      duckDb.execute("CREATE TABLE " + database + "." + schema.name() + columns(schema));
      SqlType[] types =
          schema.fields().stream().map(TableSchema.Field::type).toArray(SqlType[]::new);
      Vector[] columns = Stream.generate(Vector::new).limit(types.length).toArray(Vector[]::new);
      try (DuckDBAppender appender =
          ((DuckDBConnection) duckDb.connection())
              .createAppender(database, "main", schema.name())) {
        for (Chunk chunk : table.chunks()) {
          for (int column = 0; column < types.length; column++) {
            chunk.column(column).read(0, chunk.rowCount(), columns[column]);
          }
          for (int row = 0; row < chunk.rowCount(); row++) {
            appender.beginRow();
            for (int column = 0; column < types.length; column++) {
              appendValue(appender, columns[column], row, types[column]);
            }
            appender.endRow();
          }
        }
      }
    }
  }

  private static void appendValue(DuckDBAppender appender, Vector vector, int row, SqlType type)
      throws SQLException {
    if (vector.isNull(row)) {
      appender.appendNull();
      return;
    }
    long value = vector.values()[row];
    switch (type.kind()) {
      case SMALLINT -> appender.append((short) value);
      case INTEGER -> appender.append((int) value);
      case BIGINT -> appender.append(value);
      case DOUBLE -> appender.append(vector.doubleAt(row));
      case DATE -> appender.appendEpochDays((int) value);
      case TIMESTAMP -> appender.appendEpochMicros(value);
      case VARCHAR -> appender.append(vector.strings().get((int) value));
      case DECIMAL -> appender.append((BigDecimal) Boxing.get(vector, row, type));
      default ->
          throw new IllegalArgumentException("no benchmark table has a column of type " + type);
    }
  }
}
