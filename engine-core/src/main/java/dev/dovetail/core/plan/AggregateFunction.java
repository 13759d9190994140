package dev.dovetail.core.plan;

import dev.dovetail.core.type.SqlType;

/**
 * The aggregate functions. All skip NULL arguments; over no rows the counts give 0, others NULL.
 */
public enum AggregateFunction {
  /** {@code count(*)}, which has no argument. */
  COUNT_ROWS,
  COUNT,
  /** Of any number. */
  SUM,
  /** Of any number. */
  AVG,
  MIN,
  MAX,
  /** Some value of the group that is not NULL, if it has one. */
  ANY_VALUE,
  BOOL_AND,
  BOOL_OR,
  /** This and the next four take a DOUBLE. */
  VAR_SAMP,
  VAR_POP,
  STDDEV_SAMP,
  STDDEV_POP,
  MEDIAN,
  /** Takes the text and a constant separator. */
  STRING_AGG;

  /** The result's type, given the first argument's. */
  public SqlType resultType(SqlType argument) {
    return switch (this) {
      case COUNT_ROWS, COUNT -> SqlType.BIGINT;
      case SUM ->
          switch (argument.kind()) {
            case SMALLINT, INTEGER -> SqlType.BIGINT;
            case BIGINT, DECIMAL -> SqlType.decimal(SqlType.MAX_PRECISION, argument.scale());
            default -> SqlType.DOUBLE;
          };
      case MIN, MAX, ANY_VALUE -> argument;
      case BOOL_AND, BOOL_OR -> SqlType.BOOLEAN;
      case AVG, VAR_SAMP, VAR_POP, STDDEV_SAMP, STDDEV_POP, MEDIAN -> SqlType.DOUBLE;
      case STRING_AGG -> SqlType.VARCHAR;
    };
  }

  public boolean isCount() {
    return this == COUNT_ROWS || this == COUNT;
  }
}
