package dev.dovetail.sql.api;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.sql.session.JavaValues;
import dev.dovetail.sql.session.SqlSession;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs SQL under its own settings. It is thread-safe. Each statement sees the database as it was
 * when the statement began, and one that fails changes nothing.
 */
public final class Session implements AutoCloseable {
  private final SqlSession session;

  Session(SqlSession session) {
    this.session = session;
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
            : Arrays.stream(parameters).map(JavaValues::toLiteral).toList();
    return new Result(session.execute(sql, values, new Cancellation()));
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

  /** Ends this session's running statements and open results. */
  @Override
  public void close() {
    session.close();
  }
}
