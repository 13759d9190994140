package dev.dovetail.sql.session;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Coercion;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.core.type.TimeOfDay;
import dev.dovetail.exec.eval.ValueCast;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How Java's values and SQL's types correspond, for parameters and results. */
public final class JavaValues {
  /** An exponent past this is no number that SQL holds, and would be slow to write out. */
  private static final int LARGEST_EXPONENT = 1000;

  private JavaValues() {}

  /** The class of a result's values. */
  public static Class<?> classOf(SqlType type) {
    return switch (type.kind()) {
      case NULL -> Object.class;
      case BOOLEAN -> Boolean.class;
      case SMALLINT, INTEGER -> Integer.class;
      case BIGINT -> Long.class;
      case DECIMAL -> BigDecimal.class;
      case REAL -> Float.class;
      case DOUBLE -> Double.class;
      case VARCHAR -> String.class;
      case DATE -> LocalDate.class;
      case TIMESTAMP -> LocalDateTime.class;
      case TIME -> LocalTime.class;
      case INTERVAL -> Interval.class;
    };
  }

  /** A parameter's value. An instant becomes its time in UTC. */
  public static Literal toLiteral(@Nullable Object value) {
    return switch (value) {
      case null -> Literal.nullOf(SqlType.NULL);
      case Boolean truth -> Literal.of(truth);
      case Byte _, Short _ -> new Literal(SqlType.SMALLINT, ((Number) value).longValue());
      case Integer number -> Literal.integer(number);
      case Long number -> Literal.bigint(number);
      case Float number -> new Literal(SqlType.REAL, number.doubleValue());
      case Double number -> new Literal(SqlType.DOUBLE, number);
      case BigInteger number -> decimal(new BigDecimal(number));
      case BigDecimal number -> decimal(number);
      case CharSequence _, Character _ -> Literal.text(value.toString());
      case LocalDate date -> new Literal(SqlType.DATE, withinYears(date, date.getYear()));
      case LocalDateTime time ->
          new Literal(
              SqlType.TIMESTAMP, withinYears(time.truncatedTo(ChronoUnit.MICROS), time.getYear()));
      case LocalTime time ->
          new Literal(SqlType.TIME, TimeOfDay.ofMicros(TimeOfDay.toMicros(time)));
      // Time.toLocalTime() would drop the milliseconds.
      case java.sql.Time time ->
          toLiteral(new java.sql.Timestamp(time.getTime()).toLocalDateTime().toLocalTime());
      case java.sql.Date date -> toLiteral(date.toLocalDate());
      case java.sql.Timestamp time -> toLiteral(time.toLocalDateTime());
      case Instant instant -> toLiteral(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
      case OffsetDateTime time -> toLiteral(time.toInstant());
      case ZonedDateTime time -> toLiteral(time.toInstant());
      case java.util.Date time -> toLiteral(new java.sql.Timestamp(time.getTime()));
      case UUID id -> Literal.text(id.toString());
      case Interval interval -> new Literal(SqlType.INTERVAL, interval);
      case Period period ->
          toLiteral(new Interval(Math.toIntExact(period.toTotalMonths()), period.getDays(), 0));
      case Duration duration ->
          toLiteral(new Interval(0, 0, TimeUnit.MICROSECONDS.convert(duration)));
      default ->
          throw new SqlException(
              ErrorCode.TYPE_MISMATCH,
              "a " + value.getClass().getName() + " cannot be a parameter");
    };
  }

  /**
   * JDBC's way with an instant: it becomes its time in the JVM's zone, as a Timestamp does, so that
   * every getter gives it back. Other values stay as they are.
   */
  public static @Nullable Object inJvmZone(@Nullable Object value) {
    return switch (value) {
      case Instant instant -> LocalDateTime.ofInstant(instant, ZoneId.systemDefault());
      case OffsetDateTime time -> inJvmZone(time.toInstant());
      case ZonedDateTime time -> inJvmZone(time.toInstant());
      case null, default -> value;
    };
  }

  public static Literal cast(Literal value, SqlType target) {
    return new Literal(target, convert(value, target));
  }

  static @Nullable Object convert(Literal literal, SqlType target) {
    if (!Coercion.canCast(literal.type(), target)) {
      throw new SqlException(
          ErrorCode.TYPE_MISMATCH, "cannot convert " + literal.type() + " to " + target);
    }
    Object value = literal.value();
    return value == null || literal.type().equals(target)
        ? value
        : ValueCast.convert(value, literal.type(), target);
  }

  /** The value as a DECIMAL that keeps all its digits. */
  public static Literal toDecimal(Literal value) {
    Object text =
        cast(
                value.value() instanceof Boolean ? cast(value, SqlType.INTEGER) : value,
                SqlType.VARCHAR)
            .value();
    try {
      return text == null ? value : decimal(parseDecimal((String) text));
    } catch (NumberFormatException e) {
      throw new SqlException(ErrorCode.INVALID_TEXT, "'" + text + "' is not a number", e);
    }
  }

  public static BigDecimal parseDecimal(String text) {
    BigDecimal number = new BigDecimal(text.strip());
    if (Math.abs((long) number.scale()) > LARGEST_EXPONENT) {
      throw new NumberFormatException("exponent out of range");
    }
    return number;
  }

  private static Literal decimal(BigDecimal number) {
    long wholeDigits = Math.max(0, (long) number.precision() - number.scale());
    if (wholeDigits > SqlType.MAX_PRECISION || number.scale() > LARGEST_EXPONENT) {
      throw new SqlException(ErrorCode.OUT_OF_RANGE, "a DECIMAL holds at most 38 digits");
    }
    BigDecimal scaled =
        number.setScale(
            Math.clamp(number.scale(), 0, SqlType.MAX_PRECISION - (int) wholeDigits),
            RoundingMode.HALF_UP);
    return new Literal(
        SqlType.decimal(Math.max(scaled.precision(), scaled.scale()), scaled.scale()), scaled);
  }

  private static Object withinYears(Object value, int year) {
    if (year < 1 || year > 9999) {
      throw new SqlException(ErrorCode.OUT_OF_RANGE, value + " is outside the years 1 to 9999");
    }
    return value;
  }
}
