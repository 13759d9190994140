package dev.dovetail.sql.jdbc;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.session.JavaValues;
import dev.dovetail.sql.session.Outcome;
import dev.dovetail.sql.session.Prepared;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A statement that is parsed once, and planned for each set of values, which improves its plan. */
final class DovetailPreparedStatement extends AbstractPreparedStatement {
  private final Prepared statement;
  private final GeneratedKeys.Request keys;
  private final @Nullable Literal[] parameters;
  private final List<List<Literal>> batch = new ArrayList<>();

  DovetailPreparedStatement(
      DovetailConnection connection, Prepared statement, GeneratedKeys.Request keys) {
    super(connection);
    this.keys = keys;
    this.statement = statement;
    this.parameters = new Literal[statement.parameterCount()];
  }

  @Override
  Function<Cancellation, Outcome> script(String sql) throws SQLException {
    throw JdbcErrors.invalid("a prepared statement takes no other SQL text");
  }

  private Function<Cancellation, Outcome> with(List<Literal> values) {
    return cancellation -> executeOne(statement, values, keys, cancellation);
  }

  private List<Literal> values() throws SQLException {
    checkOpen();
    List<Literal> values = new ArrayList<>();
    for (Literal parameter : parameters) {
      if (parameter == null) {
        throw new SQLException("parameter " + (values.size() + 1) + " has no value", "07001");
      }
      values.add(parameter);
    }
    return values;
  }

  private void set(int index, Supplier<Literal> value) throws SQLException {
    checkOpen();
    if (index < 1 || index > parameters.length) {
      throw JdbcErrors.invalid(
          "there is no parameter " + index + "; the statement has " + parameters.length);
    }
    try {
      parameters[index - 1] = JdbcErrors.call(value);
    } catch (DateTimeException | ArithmeticException e) {
      throw new SQLDataException(
          "parameter " + index + " is out of range: " + e.getMessage(),
          ErrorCode.OUT_OF_RANGE.sqlState(),
          e);
    }
  }

  private static Literal toLiteral(@Nullable Object value) {
    return JavaValues.toLiteral(JavaValues.inJvmZone(value));
  }

  @Override
  public boolean execute() throws SQLException {
    return run(with(values()));
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    execute();
    return requireRows();
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    execute();
    return requireCount();
  }

  @Override
  public int executeUpdate() throws SQLException {
    return saturate(executeLargeUpdate());
  }

  @Override
  public void addBatch() throws SQLException {
    batch.add(values());
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    script(sql);
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    batch.clear();
  }

  /**
   * A batch of INSERT ... VALUES is one change, unless it gives keys: all of its rows go in, or
   * none.
   */
  @Override
  public long[] executeLargeBatch() throws SQLException {
    checkOpen();
    List<List<Literal>> entries = List.copyOf(batch);
    batch.clear();
    long[] inserted;
    try {
      inserted =
          entries.isEmpty() || keys.addTo(statement, connection.session()) != null
              ? null
              : this.<long @Nullable []>start(cancellation ->
                  connection.session().insertBatch(statement, entries, cancellation));
    } catch (SQLException e) {
      throw batchFailure(e, new long[0]);
    }
    if (inserted == null) {
      return runEach(entries.stream().map(this::with).toList());
    }
    return inserted;
  }

  /** Parameters without a value yet count as NULL. */
  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    checkOpen();
    List<Literal> values = new ArrayList<>();
    for (Literal parameter : parameters) {
      values.add(parameter == null ? Literal.nullOf(SqlType.NULL) : parameter);
    }
    Outcome columns =
        JdbcErrors.<@Nullable Outcome>call(() -> connection.session().describe(statement, values));
    return columns == null ? null : new ResultColumns(columns.names(), columns.types());
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    checkOpen();
    return new UntypedParameters(parameters.length);
  }

  @Override
  public void clearParameters() throws SQLException {
    checkOpen();
    Arrays.fill(parameters, null);
  }

  @Override
  public void setObject(int index, @Nullable Object value) throws SQLException {
    set(index, () -> toLiteral(value));
  }

  @Override
  public void setObject(int index, @Nullable Object value, int type) throws SQLException {
    SqlType target = JdbcTypes.fromCode(type);
    set(
        index,
        () -> {
          Literal given = toLiteral(value);
          return isDecimal(type)
              ? JavaValues.toDecimal(given)
              : target == null ? given : JavaValues.cast(given, target);
        });
  }

  private static boolean isDecimal(int type) {
    return type == Types.DECIMAL || type == Types.NUMERIC;
  }

  @Override
  public void setObject(int index, @Nullable Object value, int type, int scale)
      throws SQLException {
    setObject(index, value, type);
    Literal given = parameters[index - 1];
    if (given != null && isDecimal(type)) {
      if (scale < 0 || scale > SqlType.MAX_PRECISION) {
        throw JdbcErrors.invalid("a DECIMAL has from 0 to 38 places, not " + scale);
      }
      set(index, () -> JavaValues.cast(given, SqlType.decimal(SqlType.MAX_PRECISION, scale)));
    }
  }

  @Override
  public void setObject(int index, @Nullable Object value, SQLType type) throws SQLException {
    setObject(index, value, type.getVendorTypeNumber());
  }

  @Override
  public void setObject(int index, @Nullable Object value, SQLType type, int scale)
      throws SQLException {
    setObject(index, value, type.getVendorTypeNumber(), scale);
  }

  @Override
  public void setNull(int index, int type) throws SQLException {
    setObject(index, null);
  }

  @Override
  public void setNull(int index, int type, String typeName) throws SQLException {
    setObject(index, null);
  }

  @Override
  public void setBoolean(int index, boolean value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setByte(int index, byte value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setShort(int index, short value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setInt(int index, int value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setLong(int index, long value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setFloat(int index, float value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setDouble(int index, double value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setBigDecimal(int index, @Nullable BigDecimal value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setString(int index, @Nullable String value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setNString(int index, @Nullable String value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setDate(int index, @Nullable Date value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setTimestamp(int index, @Nullable Timestamp value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setDate(int index, @Nullable Date value, @Nullable Calendar calendar)
      throws SQLException {
    set(
        index,
        () -> toLiteral(value == null ? null : Calendars.toLocal(value, calendar).toLocalDate()));
  }

  @Override
  public void setTimestamp(int index, @Nullable Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    set(index, () -> toLiteral(value == null ? null : Calendars.toLocal(value, calendar)));
  }

  @Override
  public void setTime(int index, @Nullable Time value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setTime(int index, @Nullable Time value, @Nullable Calendar calendar)
      throws SQLException {
    set(
        index,
        () -> toLiteral(value == null ? null : Calendars.toLocal(value, calendar).toLocalTime()));
  }
}
