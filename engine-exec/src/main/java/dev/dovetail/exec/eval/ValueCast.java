package dev.dovetail.exec.eval;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.core.type.TimeOfDay;
import dev.dovetail.exec.vector.Boxing;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/** What a cast means, for one boxed value. The loops in {@link Casts} must agree with it. */
public final class ValueCast {
  /** Every decimal of this many digits comes back unchanged from a double. */
  private static final MathContext RELIABLE_DIGITS = new MathContext(15);

  private ValueCast() {}

  /**
   * The value as another type, to which {@link Coercion#canCast} allows a cast.
   *
   * @throws SqlException if this value does not convert
   */
  public static Object convert(Object value, SqlType from, SqlType to) {
    if (to.isText()) {
      return ValueText.format(value, from);
    }
    if (value instanceof String text) {
      return ValueParser.parse(text, to);
    }
    Object source = value instanceof Boolean truth ? (Object) (truth ? 1L : 0L) : value;
    return switch (to.kind()) {
      case BOOLEAN -> ((Number) source).doubleValue() != 0;
      case SMALLINT, INTEGER, BIGINT, DECIMAL ->
          toExact(
              source instanceof Double number ? decimalOf(number, from, to) : decimalOf(source),
              to);
      case DOUBLE -> ((Number) source).doubleValue();
      case REAL -> toReal((Number) source);
      case DATE -> source instanceof LocalDateTime time ? time.toLocalDate() : source;
      case TIMESTAMP -> source instanceof LocalDate date ? checked(date.atStartOfDay()) : source;
      case TIME ->
          source instanceof Interval span
              ? TimeOfDay.afterMidnight(span.micros())
              : source instanceof LocalDateTime moment ? moment.toLocalTime() : source;
      case INTERVAL ->
          source instanceof LocalTime time ? new Interval(0, 0, TimeOfDay.toMicros(time)) : source;
      case NULL, VARCHAR -> source;
    };
  }

  /** An integer's or decimal's boxed value as a decimal. */
  public static BigDecimal decimalOf(Object exact) {
    return exact instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf((Long) exact);
  }

  /** Rounds half away from zero to an integer or decimal type. */
  public static Object toExact(BigDecimal value, SqlType to) {
    // Settled from the exponent, since rescaling 1e999999999 would write out all its digits.
    long wholeDigits = (long) value.precision() - value.scale();
    boolean vanishes = value.signum() == 0 || wholeDigits < -SqlType.MAX_PRECISION;
    if (!vanishes && wholeDigits > SqlType.MAX_PRECISION) {
      throw outOfRange(value, to);
    }
    BigDecimal rounded =
        (vanishes ? BigDecimal.ZERO : value).setScale(to.scale(), RoundingMode.HALF_UP);
    if (rounded.precision() > to.precision()) {
      throw outOfRange(value, to);
    }
    if (!to.isInteger()) {
      return rounded;
    }
    int bits =
        to.kind() == SqlType.Kind.SMALLINT
            ? Short.SIZE
            : to.kind() == SqlType.Kind.INTEGER ? Integer.SIZE : Long.SIZE;
    if (rounded.unscaledValue().bitLength() >= bits) {
      throw outOfRange(value, to);
    }
    return rounded.longValue();
  }

  /** The timestamp, if its microseconds fit a long. */
  static LocalDateTime checked(LocalDateTime time) {
    try {
      Boxing.low(time);
      return time;
    } catch (ArithmeticException e) {
      throw ExactArithmetic.outOfRange(SqlType.TIMESTAMP);
    }
  }

  /**
   * As in PostgreSQL, a float rounds to an integer half to even, and to a decimal by its digits.
   */
  private static BigDecimal decimalOf(double value, SqlType from, SqlType to) {
    if (!Double.isFinite(value)) {
      throw outOfRange(value, to);
    }
    return to.isInteger()
        ? new BigDecimal(Math.rint(value))
        : withoutErrors(ValueText.shortestDecimal(value, from), to.scale());
  }

  /**
   * Rounds a double's digits to 15, since arithmetic leaves its errors in the rest:
   * 57.49999999999999 becomes 57.5. They all stay if the decimal places that the caller wants reach
   * that far.
   */
  public static BigDecimal withoutErrors(BigDecimal digits, int places) {
    boolean reaches =
        digits.precision() - digits.scale() + places >= RELIABLE_DIGITS.getPrecision();
    return reaches ? digits : digits.round(RELIABLE_DIGITS);
  }

  private static double toReal(Number value) {
    float rounded = value.floatValue();
    if (Float.isInfinite(rounded) && Double.isFinite(value.doubleValue())) {
      throw outOfRange(value, SqlType.REAL);
    }
    return rounded;
  }

  static SqlException outOfRange(Object value, SqlType type) {
    return new SqlException(
        ErrorCode.OUT_OF_RANGE,
        "value " + ValueParser.abridged(value.toString()) + " is out of range for " + type);
  }
}
