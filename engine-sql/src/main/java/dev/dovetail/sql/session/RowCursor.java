package dev.dovetail.sql.session;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ValueText;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a stream of batches a row at a time, for the Java API and JDBC. Columns count from 0. A
 * getter converts as CAST would, except that a fraction is cut off, as JDBC expects; one that
 * returns a primitive gives 0 or false for NULL.
 */
public final class RowCursor {
  private static final Rows NO_ROWS = new Rows(List.of(), 0);

  private final List<String> names;
  private final SqlType[] types;
  private final Supplier<@Nullable Rows> batches;
  private final Vector[] columns;
  private int rowCount;
  private int row;

  public RowCursor(List<String> names, List<SqlType> types, Supplier<@Nullable Rows> batches) {
    this.names = names;
    this.types = types.toArray(SqlType[]::new);
    this.batches = batches;
    this.columns = new Vector[this.types.length];
  }

  public RowCursor(Outcome outcome) {
    this(outcome.names(), outcome.types(), outcome::next);
  }

  public boolean next() {
    if (++row < rowCount) {
      return true;
    }
    row = 0;
    rowCount = 0;
    Rows rows = Objects.requireNonNullElse(batches.get(), NO_ROWS);
    for (int i = 0; i < rows.columnCount(); i++) {
      columns[i] = rows.column(i);
    }
    rowCount = rows.rowCount();
    return rowCount > 0;
  }

  /** The first column of that name, ignoring case. */
  public int indexOf(String name) {
    for (int i = 0; i < names.size(); i++) {
      if (names.get(i).equalsIgnoreCase(name)) {
        return i;
      }
    }
    throw new SqlException(
        ErrorCode.UNKNOWN_COLUMN,
        "the result has no column \"" + name + "\"" + Suggestions.didYouMean(name, names));
  }

  public boolean isNull(int column) {
    return vector(column).isNull(row);
  }

  /** The value as a {@link Literal} would hold it. */
  public @Nullable Object getBoxed(int column) {
    return Boxing.get(vector(column), row, types[column]);
  }

  /** The value in the class that {@link JavaValues#classOf} names. */
  public @Nullable Object getObject(int column) {
    Vector vector = vector(column);
    if (vector.isNull(row)) {
      return null;
    }
    return switch (types[column].kind()) {
      case SMALLINT, INTEGER -> Integer.valueOf((int) vector.values()[row]);
      case REAL -> Float.valueOf((float) vector.doubleAt(row));
      default -> Boxing.get(vector, row, types[column]);
    };
  }

  public @Nullable String getString(int column) {
    Object value = getBoxed(column);
    return value == null
        ? null
        : value instanceof String text ? text : ValueText.format(value, types[column]);
  }

  public long getLong(int column) {
    Vector vector = vector(column);
    if (vector.isNull(row)) {
      return 0;
    }
    if (types[column].isInteger() || types[column].kind() == SqlType.Kind.BOOLEAN) {
      return vector.values()[row];
    }
    BigInteger whole = Objects.requireNonNull(getBigInteger(column));
    if (whole.bitLength() >= Long.SIZE) {
      throw outOfRange(column, "long");
    }
    return whole.longValue();
  }

  public @Nullable BigInteger getBigInteger(int column) {
    // The digits that a large double prints are rounded, so they are not its value.
    BigDecimal exact =
        getBoxed(column) instanceof Double number && Double.isFinite(number)
            ? new BigDecimal(number)
            : getDecimal(column);
    return exact == null ? null : exact.toBigInteger();
  }

  public int getInt(int column) {
    return (int) getWithin(column, Integer.MAX_VALUE, "int");
  }

  /** The value, which must fit the signed Java type whose largest value is given. */
  public long getWithin(int column, long largest, String javaType) {
    long value = getLong(column);
    if (value > largest || value < -largest - 1) {
      throw outOfRange(column, javaType);
    }
    return value;
  }

  public double getDouble(int column) {
    Object value = getBoxed(column);
    return switch (value) {
      case null -> 0;
      case Number number -> number.doubleValue();
      case Boolean truth -> truth ? 1 : 0;
      default -> (Double) cast(value, column, SqlType.DOUBLE);
    };
  }

  public float getFloat(int column) {
    double value = getDouble(column);
    if (Double.isFinite(value) && Float.isInfinite((float) value)) {
      throw outOfRange(column, "float");
    }
    return (float) value;
  }

  public boolean getBoolean(int column) {
    Object value = getBoxed(column);
    return switch (value) {
      case null -> false;
      case Boolean truth -> truth;
      case Number number -> number.doubleValue() != 0;
      default -> (Boolean) cast(value, column, SqlType.BOOLEAN);
    };
  }

  public @Nullable BigDecimal getDecimal(int column) {
    Object value = getBoxed(column);
    try {
      return switch (value) {
        case null -> null;
        case BigDecimal decimal -> decimal;
        case Long number -> BigDecimal.valueOf(number);
        case Boolean truth -> truth ? BigDecimal.ONE : BigDecimal.ZERO;
        case Double _ -> new BigDecimal(String.valueOf(getObject(column)));
        case String text -> JavaValues.parseDecimal(text);
        default -> throw cannotRead(column, "a number");
      };
    } catch (NumberFormatException e) {
      throw new SqlException(
          ErrorCode.INVALID_TEXT,
          "'%s' in column \"%s\" is not a number".formatted(value, names.get(column)),
          e);
    }
  }

  public @Nullable LocalDate getDate(int column) {
    Object value = getBoxed(column);
    return value == null ? null : (LocalDate) cast(value, column, SqlType.DATE);
  }

  public @Nullable LocalTime getTime(int column) {
    Object value = getBoxed(column);
    return value == null ? null : (LocalTime) cast(value, column, SqlType.TIME);
  }

  public @Nullable LocalDateTime getTimestamp(int column) {
    Object value = getBoxed(column);
    return value == null ? null : (LocalDateTime) cast(value, column, SqlType.TIMESTAMP);
  }

  private Object cast(Object value, int column, SqlType target) {
    return types[column].equals(target)
        ? value
        : Objects.requireNonNull(
            JavaValues.cast(new Literal(types[column], value), target).value());
  }

  private Vector vector(int column) {
    if (row >= rowCount || column < 0 || column >= columns.length) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          row >= rowCount
              ? "there is no current row; call next() first, and only while it returns true"
              : "there is no such column; the result has " + columns.length);
    }
    return columns[column];
  }

  private SqlException cannotRead(int column, String wanted) {
    return new SqlException(
        ErrorCode.TYPE_MISMATCH,
        "column \"%s\" is %s, and cannot be read as %s"
            .formatted(names.get(column), types[column], wanted));
  }

  private SqlException outOfRange(int column, String javaType) {
    return new SqlException(
        ErrorCode.OUT_OF_RANGE,
        "%s in column \"%s\" does not fit in a Java %s"
            .formatted(getString(column), names.get(column), javaType));
  }
}
