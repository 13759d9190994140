package dev.dovetail.exec.eval;

import dev.dovetail.core.type.SqlType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** The one text form of a value, which is PostgreSQL's except that booleans are spelled out. */
public final class ValueText {
  /** The digits of each floating type, past which it is written with an exponent. */
  private static final int DOUBLE_DIGITS = 15;

  private static final int REAL_DIGITS = 6;

  private ValueText() {}

  /** The text of a value boxed as in a {@link Literal}; "NULL" for null. */
  public static String format(@Nullable Object value, SqlType type) {
    return switch (value) {
      case null -> "NULL";
      case BigDecimal decimal -> decimal.toPlainString();
      case Double number -> floating(number, type);
      case LocalDate date -> day(date) + era(date);
      case LocalDateTime time ->
          day(time.toLocalDate()) + " " + clock(time.toLocalTime()) + era(time.toLocalDate());
      case LocalTime time -> time.equals(LocalTime.MAX) ? "24:00:00" : clock(time);
      default -> value.toString();
    };
  }

  /** The fewest digits that read back as this finite value. */
  static BigDecimal shortestDecimal(double value, SqlType type) {
    return new BigDecimal(
        type.kind() == SqlType.Kind.REAL ? Float.toString((float) value) : Double.toString(value));
  }

  private static String floating(double value, SqlType type) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    if (value == 0) {
      return 1 / value < 0 ? "-0" : "0";
    }
    BigDecimal decimal = shortestDecimal(value, type).stripTrailingZeros();
    int exponent = decimal.precision() - decimal.scale() - 1;
    if (exponent >= -4
        && exponent < (type.kind() == SqlType.Kind.REAL ? REAL_DIGITS : DOUBLE_DIGITS)) {
      return decimal.toPlainString();
    }
    return decimal.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + padded(Math.abs(exponent), 2);
  }

  private static String day(LocalDate date) {
    int year = date.getYear() > 0 ? date.getYear() : 1 - date.getYear();
    return padded(year, 4)
        + "-"
        + padded(date.getMonthValue(), 2)
        + "-"
        + padded(date.getDayOfMonth(), 2);
  }

  private static String era(LocalDate date) {
    return date.getYear() > 0 ? "" : " BC";
  }

  private static String clock(LocalTime time) {
    String whole =
        padded(time.getHour(), 2)
            + ":"
            + padded(time.getMinute(), 2)
            + ":"
            + padded(time.getSecond(), 2);
    return time.getNano() == 0
        ? whole
        : whole
            + BigDecimal.valueOf(time.getNano(), 9)
                .stripTrailingZeros()
                .toPlainString()
                .substring(1);
  }

  /** A number that is not negative, with zeros in front up to the width. */
  public static String padded(long number, int width) {
    String digits = Long.toString(number);
    return digits.length() >= width ? digits : "0".repeat(width - digits.length()) + digits;
  }
}
