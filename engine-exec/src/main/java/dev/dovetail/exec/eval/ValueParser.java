package dev.dovetail.exec.eval;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads text as a value of another type. Space around it is ignored. */
final class ValueParser {
  private static final int LONGEST_TEXT = 2_000;
  private static final int LONGEST_QUOTED = 60;
  private static final Pattern INTEGER = Pattern.compile("[+-]?\\d++");
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d{1,9})?");
  private static final Pattern POINT_IN_TIME =
      Pattern.compile(
          "(?<year>\\d{4,7})[-/](?<month>\\d\\d?)[-/](?<day>\\d\\d?)"
              + "(?:(?:T| +)(?<hour>\\d\\d?):(?<minute>\\d\\d?)(?::(?<second>\\d\\d?(?:\\.\\d+)?))?Z?)?"
              + "(?<bc> BC)?",
          Pattern.CASE_INSENSITIVE);

  private ValueParser() {}

  static Object parse(String text, SqlType type) {
    String stripped = text.strip();
    Object value;
    try {
      value = stripped.length() > LONGEST_TEXT ? null : read(stripped, type);
    } catch (DateTimeException e) {
      value = null;
    } catch (ArithmeticException e) {
      throw ValueCast.outOfRange(stripped, type);
    }
    if (value == null) {
      throw new SqlException(
          ErrorCode.INVALID_TEXT, "'" + abridged(text) + "' is not a valid " + type);
    }
    return value;
  }

  static String abridged(String text) {
    return text.length() <= LONGEST_QUOTED ? text : text.substring(0, LONGEST_QUOTED) + "...";
  }

  private static @Nullable Object read(String text, SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN -> truth(text);
      case SMALLINT, INTEGER, BIGINT ->
          INTEGER.matcher(text).matches() ? ValueCast.toExact(new BigDecimal(text), type) : null;
      case DECIMAL ->
          NUMBER.matcher(text).matches() ? ValueCast.toExact(new BigDecimal(text), type) : null;
      case REAL, DOUBLE -> floating(text, type);
      case DATE, TIMESTAMP -> pointInTime(text, type);
      case INTERVAL -> IntervalParser.parse(text);
      case NULL, VARCHAR -> text;
    };
  }

  private static @Nullable Boolean truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "on", "1" -> true;
      case "false", "f", "no", "n", "off", "0" -> false;
      default -> null;
    };
  }

  private static @Nullable Double floating(String text, SqlType type) {
    if (NUMBER.matcher(text).matches()) {
      double value =
          type.kind() == SqlType.Kind.REAL ? Float.parseFloat(text) : Double.parseDouble(text);
      if (Double.isInfinite(value)) {
        throw ValueCast.outOfRange(text, type);
      }
      return value;
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }

  private static @Nullable Object pointInTime(String text, SqlType type) {
    Matcher parts = POINT_IN_TIME.matcher(text);
    if (!parts.matches() || number(parts, "year") == 0) {
      return null;
    }
    int year = parts.group("bc") == null ? number(parts, "year") : 1 - number(parts, "year");
    LocalDate date = LocalDate.of(year, number(parts, "month"), number(parts, "day"));
    BigDecimal seconds = new BigDecimal(Objects.requireNonNullElse(parts.group("second"), "0"));
    long micros = seconds.movePointRight(6).setScale(0, RoundingMode.HALF_UP).longValue();
    LocalDateTime minute = date.atTime(number(parts, "hour"), number(parts, "minute"));
    if (seconds.intValue() >= 60) {
      return null;
    }
    return type.kind() == SqlType.Kind.DATE
        ? LocalDate.ofEpochDay(Math.toIntExact(date.toEpochDay()))
        : ValueCast.checked(minute.plusNanos(1000 * micros));
  }

  private static int number(Matcher parts, String group) {
    return Integer.parseInt(Objects.requireNonNullElse(parts.group(group), "0"));
  }
}
