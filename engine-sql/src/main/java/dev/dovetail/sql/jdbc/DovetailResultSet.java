package dev.dovetail.sql.jdbc;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.RowCursor;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Date;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import java.util.Calendar;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A forward-only, read-only result whose rows stream from the engine. */
final class DovetailResultSet extends AbstractResultSet {
  /** One of {@link RowCursor}'s getters. */
  private interface Getter<T> {
    @Nullable T get(RowCursor cursor, int column);
  }

  private final @Nullable DovetailStatement statement;
  private final Outcome outcome;
  private final RowCursor cursor;
  private final long maxRows;
  private long rowNumber;
  private int fetchSize;
  private boolean ended;
  private boolean closed;
  private boolean wasNull;

  DovetailResultSet(@Nullable DovetailStatement statement, Outcome outcome, long maxRows) {
    this.statement = statement;
    this.outcome = outcome;
    this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    this.cursor =
        statement == null
            ? new RowCursor(outcome)
            : new RowCursor(
                outcome.names(),
                outcome.types(),
                () -> statement.<@Nullable Rows>withTimeout(outcome::next));
  }

  @Override
  public boolean next() throws SQLException {
    checkOpen();
    try {
      if (!ended && rowNumber < maxRows && cursor.next()) {
        rowNumber++;
        return true;
      }
    } catch (SqlException e) {
      throw JdbcErrors.convert(e);
    }
    ended = true;
    outcome.close();
    return false;
  }

  /** Notes whether the column is NULL, and returns its index in the cursor. */
  private int visit(int column) throws SQLException {
    checkOpen();
    if (ended) {
      throw JdbcErrors.invalid("the result has no more rows");
    }
    wasNull = cursor.isNull(column - 1);
    return column - 1;
  }

  private void checkOpen() throws SQLException {
    if (isClosed()) {
      throw JdbcErrors.closed("result");
    }
  }

  private <T> @Nullable T get(int column, Getter<T> getter) throws SQLException {
    try {
      return getter.get(cursor, visit(column));
    } catch (SqlException e) {
      throw JdbcErrors.convert(e);
    }
  }

  private long getWithin(int column, long largest, String javaType) throws SQLException {
    try {
      return cursor.getWithin(visit(column), largest, javaType);
    } catch (SqlException e) {
      throw JdbcErrors.convert(e);
    }
  }

  @Override
  public double getDouble(int column) throws SQLException {
    try {
      return cursor.getDouble(visit(column));
    } catch (SqlException e) {
      throw JdbcErrors.convert(e);
    }
  }

  @Override
  public long getLong(int column) throws SQLException {
    return getWithin(column, Long.MAX_VALUE, "long");
  }

  @Override
  public int getInt(int column) throws SQLException {
    return (int) getWithin(column, Integer.MAX_VALUE, "int");
  }

  @Override
  public short getShort(int column) throws SQLException {
    return (short) getWithin(column, Short.MAX_VALUE, "short");
  }

  @Override
  public byte getByte(int column) throws SQLException {
    return (byte) getWithin(column, Byte.MAX_VALUE, "byte");
  }

  @Override
  public float getFloat(int column) throws SQLException {
    return Objects.requireNonNull(get(column, RowCursor::getFloat));
  }

  @Override
  public boolean getBoolean(int column) throws SQLException {
    return Boolean.TRUE.equals(get(column, RowCursor::getBoolean));
  }

  @Override
  public @Nullable String getString(int column) throws SQLException {
    return get(column, RowCursor::getString);
  }

  @Override
  public @Nullable String getNString(int column) throws SQLException {
    return getString(column);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
    return get(column, RowCursor::getDecimal);
  }

  @Override
  public byte @Nullable [] getBytes(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : text.getBytes(StandardCharsets.UTF_8);
  }

  @Override
  public @Nullable Reader getCharacterStream(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new StringReader(text);
  }

  @Override
  public @Nullable Date getDate(int column) throws SQLException {
    return getDate(column, null);
  }

  @Override
  public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
    LocalDate date = get(column, RowCursor::getDate);
    if (date == null) {
      return null;
    }
    return calendar == null
        ? Date.valueOf(date)
        : new Date(Calendars.toTimestamp(date.atStartOfDay(), calendar).getTime());
  }

  @Override
  public @Nullable Time getTime(int column) throws SQLException {
    return getTime(column, null);
  }

  @Override
  public @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
    LocalTime time = get(column, RowCursor::getTime);
    if (time == null) {
      return null;
    }
    return new Time(Calendars.toTimestamp(time.atDate(LocalDate.EPOCH), calendar).getTime());
  }

  @Override
  public @Nullable Timestamp getTimestamp(int column) throws SQLException {
    return getTimestamp(column, null);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar)
      throws SQLException {
    LocalDateTime time = get(column, RowCursor::getTimestamp);
    if (time == null) {
      return null;
    }
    return calendar == null ? Timestamp.valueOf(time) : Calendars.toTimestamp(time, calendar);
  }

  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    Object value;
    try {
      value = cursor.getObject(visit(column));
    } catch (SqlException e) {
      throw JdbcErrors.convert(e);
    }
    if (value instanceof LocalTime) {
      return getTime(column);
    }
    if (value instanceof LocalDate date) {
      return Date.valueOf(date);
    }
    return value instanceof LocalDateTime time ? Timestamp.valueOf(time) : value;
  }

  @Override
  public @Nullable Object getObject(int column, Map<String, Class<?>> typeMap) throws SQLException {
    return getObject(column);
  }

  @Override
  public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
    if (type == null) {
      throw JdbcErrors.invalid("the class to read is null");
    }
    Object value =
        switch (type.getName()) {
          case "java.lang.String" -> getString(column);
          case "java.lang.Boolean" -> getBoolean(column);
          case "java.lang.Byte" -> getByte(column);
          case "java.lang.Short" -> getShort(column);
          case "java.lang.Integer" -> getInt(column);
          case "java.lang.Long" -> getLong(column);
          case "java.lang.Float" -> getFloat(column);
          case "java.lang.Double" -> getDouble(column);
          case "java.math.BigDecimal" -> getBigDecimal(column);
          case "java.sql.Date" -> getDate(column);
          case "java.sql.Time" -> getTime(column);
          case "java.time.LocalTime" -> get(column, RowCursor::getTime);
          case "java.sql.Timestamp" -> getTimestamp(column);
          case "java.time.LocalDate" -> get(column, RowCursor::getDate);
          case "java.time.LocalDateTime" -> get(column, RowCursor::getTimestamp);
          case "java.math.BigInteger" -> get(column, RowCursor::getBigInteger);
          case "java.util.Date" ->
              convert(getTimestamp(column), time -> new java.util.Date(time.getTime()));
          case "java.time.Instant" -> convert(getZoned(column), ZonedDateTime::toInstant);
          case "java.time.OffsetDateTime" ->
              convert(getZoned(column), ZonedDateTime::toOffsetDateTime);
          case "java.time.ZonedDateTime" -> getZoned(column);
          case "java.util.UUID" -> getUuid(column);
          default -> getObject(column);
        };
    if (!wasNull && !type.isInstance(value)) {
      throw JdbcErrors.unsupported(
          "reading " + outcome.types().get(column - 1) + " as " + type.getName());
    }
    return wasNull ? null : type.cast(value);
  }

  private @Nullable ZonedDateTime getZoned(int column) throws SQLException {
    if (getObject(column) instanceof String text) {
      try {
        return ZonedDateTime.parse(text.strip().replace(' ', 'T'));
      } catch (DateTimeParseException _) {
        // Text that names no zone is read as a TIMESTAMP is.
      }
    }
    return convert(
        get(column, RowCursor::getTimestamp), time -> time.atZone(ZoneId.systemDefault()));
  }

  private @Nullable UUID getUuid(int column) throws SQLException {
    String text = getString(column);
    try {
      return convert(text, UUID::fromString);
    } catch (IllegalArgumentException e) {
      throw JdbcErrors.invalid("'" + text + "' is not a UUID");
    }
  }

  private static <F, T> @Nullable T convert(@Nullable F value, Function<F, T> conversion) {
    return value == null ? null : conversion.apply(value);
  }

  @Override
  public boolean wasNull() throws SQLException {
    checkOpen();
    return wasNull;
  }

  @Override
  public int findColumn(String label) throws SQLException {
    checkOpen();
    return JdbcErrors.call(() -> cursor.indexOf(label)) + 1;
  }

  @Override
  public ResultSetMetaData getMetaData() throws SQLException {
    checkOpen();
    return new ResultColumns(outcome.names(), outcome.types());
  }

  @Override
  public @Nullable Statement getStatement() throws SQLException {
    checkOpen();
    return statement;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      ended = true;
      outcome.close();
      if (statement != null) {
        statement.resultWasClosed(this);
      }
    }
  }

  @Override
  public boolean isClosed() {
    return closed || (statement != null && statement.isClosed());
  }

  @Override
  public int getRow() throws SQLException {
    checkOpen();
    return ended ? 0 : DovetailStatement.saturate(rowNumber);
  }

  @Override
  public boolean isFirst() throws SQLException {
    checkOpen();
    return getRow() == 1;
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    checkOpen();
    return rowNumber == 0 && outcome.hasRowsAtHand();
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    checkOpen();
    return ended && rowNumber > 0;
  }

  @Override
  public int getType() throws SQLException {
    checkOpen();
    return TYPE_FORWARD_ONLY;
  }

  @Override
  public int getConcurrency() throws SQLException {
    checkOpen();
    return CONCUR_READ_ONLY;
  }

  @Override
  public int getHoldability() throws SQLException {
    checkOpen();
    return HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public int getFetchDirection() throws SQLException {
    checkOpen();
    return FETCH_FORWARD;
  }

  @Override
  public int getFetchSize() throws SQLException {
    checkOpen();
    return fetchSize;
  }

  @Override
  public boolean rowUpdated() throws SQLException {
    checkOpen();
    return false;
  }

  @Override
  public boolean rowInserted() throws SQLException {
    checkOpen();
    return false;
  }

  @Override
  public boolean rowDeleted() throws SQLException {
    checkOpen();
    return false;
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return null;
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    checkOpen();
    fetchSize = (int) DovetailStatement.notNegative(rows);
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    checkOpen();
    if (direction != FETCH_FORWARD) {
      throw JdbcErrors.invalid("a forward-only result is read forward");
    }
  }
}
