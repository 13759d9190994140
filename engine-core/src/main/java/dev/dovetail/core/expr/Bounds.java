package dev.dovetail.core.expr;

import dev.dovetail.core.catalog.ColumnStatistics.Range;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Inclusive bounds on values in the form that the executor holds them: integers, unscaled decimals,
 * days or microseconds. The optimizer and the executor both prove with these that arithmetic does
 * not overflow. This is interval arithmetic: {@code [1, 5] * [-2, 3]} is {@code [-10, 15]}.
 */
public record Bounds(BigInteger min, BigInteger max) {
  private static final Bounds OF_SMALLINT = of(Short.MIN_VALUE, Short.MAX_VALUE);
  private static final Bounds OF_INTEGER = of(Integer.MIN_VALUE, Integer.MAX_VALUE);
  private static final Bounds OF_BIGINT = of(Long.MIN_VALUE, Long.MAX_VALUE);
  private static final List<Bounds> OF_PRECISION =
      IntStream.rangeClosed(0, SqlType.MAX_PRECISION)
          .mapToObj(digits -> upTo(BigInteger.TEN.pow(digits).subtract(BigInteger.ONE)))
          .toList();

  public static Bounds of(long min, long max) {
    return new Bounds(BigInteger.valueOf(min), BigInteger.valueOf(max));
  }

  public static Bounds of(Range range) {
    return of(range.min(), range.max());
  }

  /** All values of a type, which must be one that {@link #exist} for. */
  public static Bounds of(SqlType type) {
    return switch (type.kind()) {
      case SMALLINT -> OF_SMALLINT;
      case INTEGER, DATE -> OF_INTEGER;
      case BIGINT, TIMESTAMP -> OF_BIGINT;
      case TIME -> of(0, Interval.MICROS_PER_DAY);
      case DECIMAL -> OF_PRECISION.get(type.precision());
      case NULL, BOOLEAN -> of(0, 1);
      case REAL, DOUBLE, VARCHAR, INTERVAL ->
          throw new IllegalArgumentException(type + " has no bounds");
    };
  }

  public static Bounds exactly(BigInteger value) {
    return new Bounds(value, value);
  }

  /** Whether values of the type have bounds: exact numbers, dates and timestamps do. */
  public static boolean exist(SqlType type) {
    return type.isExact() || type.equals(SqlType.DATE) || type.equals(SqlType.TIMESTAMP);
  }

  /** Bounds on the result, before it is checked against any type. Division truncates. */
  public Bounds apply(Arithmetic.Operator operator, Bounds right) {
    return switch (operator) {
      case ADD -> new Bounds(min.add(right.min), max.add(right.max));
      case SUBTRACT -> new Bounds(min.subtract(right.max), max.subtract(right.min));
      case MULTIPLY -> corners(right, BigInteger::multiply);
      // A divisor that can change its sign gives the extremes at 1 and -1.
      case DIVIDE -> corners(right.includesZero() ? of(-1, 1) : right, BigInteger::divide);
      case MODULO -> {
        BigInteger largest = right.magnitude().subtract(BigInteger.ONE).max(BigInteger.ZERO);
        yield union(of(0, 0)).clip(upTo(largest));
      }
    };
  }

  /** The same numbers with more or fewer decimal places, however they are rounded. */
  public Bounds rescale(int fromScale, int toScale) {
    return new Bounds(
        new BigDecimal(min, fromScale).setScale(toScale, RoundingMode.FLOOR).unscaledValue(),
        new BigDecimal(max, fromScale).setScale(toScale, RoundingMode.CEILING).unscaledValue());
  }

  public Bounds union(Bounds other) {
    return new Bounds(min.min(other.min), max.max(other.max));
  }

  /** What remains once the values outside the limits have raised errors. */
  public Bounds clip(Bounds limits) {
    return new Bounds(min.max(limits.min).min(limits.max), max.max(limits.min).min(limits.max));
  }

  /** Whether every value is one of the type. */
  public boolean fit(SqlType type) {
    return clip(of(type)).equals(this);
  }

  public boolean includesZero() {
    return min.signum() <= 0 && max.signum() >= 0;
  }

  /** The largest absolute value. */
  public BigInteger magnitude() {
    return min.abs().max(max.abs());
  }

  /** Null if a bound does not fit a long. */
  public @Nullable Range toRange() {
    return fit(SqlType.BIGINT) ? new Range(min.longValue(), max.longValue()) : null;
  }

  private static Bounds upTo(BigInteger magnitude) {
    return new Bounds(magnitude.negate(), magnitude);
  }

  private Bounds corners(Bounds right, BinaryOperator<BigInteger> operation) {
    return exactly(operation.apply(min, right.min))
        .union(exactly(operation.apply(min, right.max)))
        .union(exactly(operation.apply(max, right.min)))
        .union(exactly(operation.apply(max, right.max)));
  }
}
