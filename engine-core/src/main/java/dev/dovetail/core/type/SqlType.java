package dev.dovetail.core.type;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import org.jspecify.annotations.Nullable;

/**
 * The type of a column or expression. Precision and scale are the digits of an exact number
 * (integers have scale 0), and 0 for every other type.
 */
public record SqlType(Kind kind, int precision, int scale) {
  public static final int MAX_PRECISION = 38;

  /** The most decimal digits that always fit in a long. */
  public static final int LONG_PRECISION = 18;

  /** The type of a bare NULL, which converts to any other. */
  public static final SqlType NULL = new SqlType(Kind.NULL, 0, 0);

  public static final SqlType BOOLEAN = new SqlType(Kind.BOOLEAN, 0, 0);
  public static final SqlType SMALLINT = new SqlType(Kind.SMALLINT, 5, 0);
  public static final SqlType INTEGER = new SqlType(Kind.INTEGER, 10, 0);
  public static final SqlType BIGINT = new SqlType(Kind.BIGINT, 19, 0);
  public static final SqlType REAL = new SqlType(Kind.REAL, 0, 0);
  public static final SqlType DOUBLE = new SqlType(Kind.DOUBLE, 0, 0);
  public static final SqlType VARCHAR = new SqlType(Kind.VARCHAR, 0, 0);
  public static final SqlType DATE = new SqlType(Kind.DATE, 0, 0);
  public static final SqlType TIMESTAMP = new SqlType(Kind.TIMESTAMP, 0, 0);
  public static final SqlType INTERVAL = new SqlType(Kind.INTERVAL, 0, 0);
  public static final SqlType TIME = new SqlType(Kind.TIME, 0, 0);

  /** A type without its digits. */
  public enum Kind {
    NULL,
    BOOLEAN,
    SMALLINT,
    INTEGER,
    BIGINT,
    DECIMAL,
    REAL,
    DOUBLE,
    VARCHAR,
    DATE,
    TIMESTAMP,
    INTERVAL,
    TIME
  }

  /** The type of text that is cast to NUMERIC without a precision: any BIGINT, and 18 places. */
  public static final SqlType NUMERIC_OF_TEXT = decimal(37, 18);

  public static SqlType decimal(int precision, int scale) {
    if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
      throw new SqlException(
          ErrorCode.OUT_OF_RANGE,
          "DECIMAL(%d,%d) is not a type: precision runs from 1 to %d, and scale from 0 to the precision"
              .formatted(precision, scale, MAX_PRECISION));
    }
    return new SqlType(Kind.DECIMAL, precision, scale);
  }

  public boolean isInteger() {
    return kind == Kind.SMALLINT || kind == Kind.INTEGER || kind == Kind.BIGINT;
  }

  public boolean isExact() {
    return isInteger() || kind == Kind.DECIMAL;
  }

  public boolean isFloating() {
    return kind == Kind.REAL || kind == Kind.DOUBLE;
  }

  public boolean isNumeric() {
    return isExact() || isFloating();
  }

  public boolean isText() {
    return kind == Kind.VARCHAR;
  }

  /** Whether some values need more than 64 bits. */
  public boolean isWideDecimal() {
    return kind == Kind.DECIMAL && precision > LONG_PRECISION;
  }

  /**
   * Whether values of the two types compare without a cast: INTEGER with BIGINT, or decimals of one
   * scale. Leaving such columns uncast keeps them visible to statistics and join filters.
   */
  public boolean isComparableWith(SqlType other) {
    if (isExact() && other.isExact()) {
      return scale == other.scale;
    }
    return kind == other.kind || (isFloating() && other.isFloating());
  }

  @Override
  public String toString() {
    return kind == Kind.DECIMAL ? "DECIMAL(" + precision + "," + scale + ")" : kind.name();
  }

  // An enum's own hash differs from run to run, which would change the order of hash tables.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SqlType type
        && kind == type.kind
        && precision == type.precision
        && scale == type.scale;
  }

  @Override
  public int hashCode() {
    return (kind.ordinal() * 41 + precision) * 41 + scale;
  }
}
