package dev.dovetail.sql.api;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.sql.session.JavaValues;
import dev.dovetail.sql.session.RowBuffer;
import dev.dovetail.sql.session.SqlSession;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * Runs SQL under its own settings. It is thread-safe. Each statement sees the database as it was
 * when the statement began, and one that fails changes nothing.
 */
public final class Session implements AutoCloseable {
  private final SqlSession session;
  private final boolean ofConnection;

  Session(SqlSession session) {
    this(session, false);
  }

  private Session(SqlSession session, boolean ofConnection) {
    this.session = session;
    this.ofConnection = ofConnection;
  }

  /**
   * For the JDBC driver alone. A program calls {@code connection.unwrap(Session.class)}.
   *
   * @hidden
   */
  public static Session ofConnection(SqlSession session) {
    return new Session(session, true);
  }

  /** Runs one statement, or a script of them until one fails, and returns the last one's result. */
  public Result execute(String sql) {
    return new Result(session.execute(sql));
  }

  /**
   * Runs one statement with a value for each {@code ?}: null, a boxed primitive, a String,
   * BigDecimal, LocalDate, LocalTime, LocalDateTime or {@link Interval}.
   */
  public Result execute(String sql, @Nullable Object... parameters) {
    List<Literal> values =
        parameters == null
            ? List.of(JavaValues.toLiteral(null))
            : Arrays.stream(parameters).map(value -> JavaValues.toLiteral(adapt(value))).toList();
    return new Result(session.execute(sql, values, new Cancellation()));
  }

  /** A connection must read back the instants that its session has stored. */
  @Nullable Object adapt(@Nullable Object value) {
    return ofConnection ? JavaValues.inJvmZone(value) : value;
  }

  /**
   * Starts adding rows to a table. They have the named columns, or all if none is named; the others
   * get their defaults.
   */
  public Appender appender(String table, String... columns) {
    return new Appender(
        this,
        table,
        new RowBuffer(
            session.columnsToInsert(table, List.of(columns)),
            session.engine().memory().open("the appender")));
  }

  /**
   * Adds a copy of the rows to a table, as one INSERT would, and returns their number. Columns are
   * matched by name.
   */
  public long append(String table, VectorSchemaRoot rows) {
    return append(table, ArrowInput.of(rows));
  }

  /** The same for all remaining batches. The caller closes the reader. */
  public long append(String table, ArrowReader reader) {
    return append(table, ArrowInput.of(reader));
  }

  long append(String table, RowBuffer rows) {
    return session.append(table, rows.fields(), rows::appendTo);
  }

  private long append(String table, ArrowInput input) {
    return session.append(
        table, input.fields(), builder -> input.contents().accept(builder::append));
  }

  /** While on, statements that would change the database or write a file fail. */
  public void setReadOnly(boolean readOnly) {
    session.setReadOnly(readOnly);
  }

  /**
   * Makes this session's running statements and open results fail soon. Later ones run as usual.
   */
  public void cancel() {
    session.cancel();
  }

  /**
   * Ends this session's running statements and open results. A JDBC connection's session ends only
   * with the connection.
   */
  @Override
  public void close() {
    if (!ofConnection) {
      session.close();
    }
  }
}
