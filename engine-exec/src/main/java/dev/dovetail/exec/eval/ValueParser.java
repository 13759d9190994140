package dev.dovetail.exec.eval;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.DateParser;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.core.type.TimeOfDay;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads text as a value of another type. Space around it is ignored. */
final class ValueParser {
  private static final int LONGEST_TEXT = 2_000;
  private static final int LONGEST_QUOTED = 60;
  private static final Pattern INTEGER = Pattern.compile("[+-]?\\d++");
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d{1,9})?");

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
      case DATE -> date(text);
      case TIMESTAMP -> timestamp(text);
      case TIME -> TimeOfDay.parse(text);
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

  private static @Nullable LocalDate date(String text) {
    LocalDate date = DateParser.parseDate(text);
    return date == null ? null : LocalDate.ofEpochDay(Math.toIntExact(date.toEpochDay()));
  }

  private static @Nullable Object timestamp(String text) {
    LocalDateTime time = DateParser.parseTimestamp(text);
    return time == null ? null : ValueCast.checked(time);
  }
}
