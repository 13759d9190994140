package dev.dovetail.sql.api;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.arrow.ArrowConversion;
import dev.dovetail.exec.function.UserFunction;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import dev.dovetail.sql.session.Engine;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * An in-memory database. It is thread-safe. Every failure is a {@link SqlException}.
 *
 * {@snippet :
 * try (Database database = Database.open();
 *     Session session = database.connect();
 *     Result result = session.execute("SELECT 6 * ?", 7)) {
 *   result.next();
 *   System.out.println(result.getLong(0));
 * }
 * }
 */
public final class Database implements AutoCloseable {
  private static final int IMPORT_BATCH_ROWS = 8192;

  private final Engine engine;
  private final AtomicBoolean closed = new AtomicBoolean();

  private Database(Engine engine) {
    this.engine = engine;
  }

  /** A new, empty database. */
  public static Database open() {
    return new Database(Engine.open());
  }

  /**
   * This process's database of that name, which {@code jdbc:dovetail:memory:NAME} opens too. It
   * lives until all who opened it have closed it.
   */
  public static Database open(String name) {
    return new Database(Engine.open(name));
  }

  /** A new session, with the default settings. */
  public Session connect() {
    return new Session(engine.connect());
  }

  /**
   * Creates a table with a copy of the rows, and returns their number. The data stays the caller's.
   */
  public long createTable(String name, VectorSchemaRoot rows) {
    return createTable(schemaOf(name, rows.getSchema(), null), into -> copy(rows, null, into));
  }

  /**
   * Creates a table from all remaining batches, and returns its rows. The caller closes the reader.
   */
  public long createTable(String name, ArrowReader reader) {
    // Dictionaries arrive with the first batch, and the columns' types depend on them.
    boolean hasRows = loadNextBatch(reader);
    VectorSchemaRoot batch = read(reader::getVectorSchemaRoot);
    return createTable(
        schemaOf(name, batch.getSchema(), reader),
        into -> {
          for (boolean more = hasRows; more; more = loadNextBatch(reader)) {
            copy(batch, reader, into);
          }
        });
  }

  /** Adds a scalar function, for all sessions. */
  public void register(UserFunction function) {
    engine.functions().register(function);
  }

  /** The bytes that tables and running statements now hold against {@code memory_limit}. */
  public long memoryUsed() {
    return engine.memory().used();
  }

  /** Cancels what still runs, and frees all tables. */
  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      engine.close();
    }
  }

  private long createTable(TableSchema schema, Consumer<Consumer<Batch>> contents) {
    return engine.connect().createTable(schema, contents);
  }

  private static TableSchema schemaOf(
      String name, Schema schema, @Nullable DictionaryProvider dictionaries) {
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
    return new TableSchema(name, fields, List.of());
  }

  private static void copy(
      VectorSchemaRoot rows, @Nullable DictionaryProvider dictionaries, Consumer<Batch> into) {
    List<Vector> columns =
        Stream.generate(Vector::new).limit(rows.getFieldVectors().size()).toList();
    for (int from = 0; from < rows.getRowCount(); from += IMPORT_BATCH_ROWS) {
      int count = Math.min(IMPORT_BATCH_ROWS, rows.getRowCount() - from);
      for (int column = 0; column < columns.size(); column++) {
        ArrowConversion.read(
            rows.getVector(column), dictionaries, from, count, columns.get(column));
      }
      into.accept(new Rows(columns, count));
    }
  }

  private static boolean loadNextBatch(ArrowReader reader) {
    return read(reader::loadNextBatch);
  }

  private static <T> T read(java.util.concurrent.Callable<T> step) {
    try {
      return step.call();
    } catch (SqlException e) {
      throw e;
    } catch (Exception e) {
      throw new SqlException(ErrorCode.IO, "cannot read the Arrow data: " + e.getMessage(), e);
    }
  }
}
