package dev.dovetail.sql.api;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.session.RowBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Adds many rows to a table quickly, for one thread. Rows wait in memory until {@link #flush} or
 * {@link #close}, which adds them as one INSERT would.
 *
 * {@snippet :
 * try (Appender sales = session.appender("sale")) {
 *   sales.append("Oslo").append(10.5).endRow();
 *   sales.appendRow("Lima", null);
 * }
 * }
 *
 * <p>Values convert to their columns' types. If one cannot, or a row has too many or too few, that
 * call fails and drops that row alone.
 */
public final class Appender implements AutoCloseable {
  private final Session session;
  private final String table;
  private final RowBuffer rows;
  private boolean closed;

  Appender(Session session, String table, RowBuffer rows) {
    this.session = session;
    this.table = table;
    this.rows = rows;
  }

  /** Gives the row's next value. */
  public Appender append(long value) {
    rows().add(value);
    return this;
  }

  /** Gives the row's next value. */
  public Appender append(double value) {
    rows().add(value);
    return this;
  }

  /** Gives the row's next value. Without this, Java would pass 0.1f as 0.10000000149011612. */
  public Appender append(float value) {
    return append((Object) value);
  }

  /** Gives the row's next value. Without this, Java would pass the character's number. */
  public Appender append(char value) {
    return append(String.valueOf(value));
  }

  /** Gives the row's next value: null, or anything that can be a parameter. */
  public Appender append(@Nullable Object value) {
    rows().addObject(session.adapt(value));
    return this;
  }

  /** Ends a row, once it has a value for each column. */
  public Appender endRow() {
    rows().endRow();
    return this;
  }

  /** Appends each value, and ends the row. */
  public Appender appendRow(@Nullable Object... values) {
    for (Object value : values == null ? new Object[1] : values) {
      append(value);
    }
    return endRow();
  }

  /**
   * Adds the waiting rows to the table, and returns their number. If one breaks a constraint, none
   * is added. Either way they no longer wait.
   */
  public long flush() {
    rows().checkBetweenRows();
    try (rows) {
      return rows.isEmpty() ? 0 : session.append(table, rows);
    }
  }

  /** Flushes the rows that were ended, and then fails if the last was not. */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    try {
      rows.checkBetweenRows();
    } finally {
      try {
        flush();
      } finally {
        closed = true;
      }
    }
  }

  private RowBuffer rows() {
    if (closed) {
      throw new SqlException(ErrorCode.CLOSED, "the appender is closed");
    }
    return rows;
  }
}
