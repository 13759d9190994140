package dev.dovetail.sql.api;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.function.UserFunction;
import dev.dovetail.sql.session.Engine;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;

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
    return createTable(name, ArrowInput.of(rows));
  }

  /**
   * Creates a table from all remaining batches, and returns its rows. The caller closes the reader.
   */
  public long createTable(String name, ArrowReader reader) {
    return createTable(name, ArrowInput.of(reader));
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

  private long createTable(String name, ArrowInput input) {
    return engine
        .connect()
        .createTable(new TableSchema(name, input.fields(), List.of()), input.contents());
  }
}
