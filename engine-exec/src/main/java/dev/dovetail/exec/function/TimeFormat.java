package dev.dovetail.exec.function;

import static dev.dovetail.exec.eval.ValueText.padded;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.time.LocalDateTime;
import java.time.temporal.IsoFields;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes a time by a strftime format, in English. */
final class TimeFormat {
  private TimeFormat() {}

  static String format(LocalDateTime time, String format) {
    StringBuilder text = new StringBuilder();
    int position = 0;
    while (position < format.length()) {
      if (format.charAt(position) != '%') {
        text.append(format.charAt(position++));
        continue;
      }
      boolean unpadded = format.startsWith("%-", position);
      int letter = position + (unpadded ? 2 : 1);
      String field =
          letter < format.length() ? field(time, format.charAt(letter), unpadded ? 0 : 1) : null;
      if (field == null) {
        throw new SqlException(
            ErrorCode.INVALID_ARGUMENT,
            "strftime does not know "
                + format.substring(position, Math.min(letter + 1, format.length())));
      }
      text.append(field);
      position = letter + 1;
    }
    return text.toString();
  }

  /** Numbers take {@code padding} times their usual width. */
  private static @Nullable String field(LocalDateTime time, char letter, int padding) {
    return switch (letter) {
      case 'Y' ->
          time.getYear() < 0
              ? Integer.toString(time.getYear())
              : padded(time.getYear(), 4 * padding);
      case 'y' -> padded(Math.floorMod(time.getYear(), 100), 2 * padding);
      case 'G' -> Integer.toString(time.get(IsoFields.WEEK_BASED_YEAR));
      case 'm' -> padded(time.getMonthValue(), 2 * padding);
      case 'd' -> padded(time.getDayOfMonth(), 2 * padding);
      case 'j' -> padded(time.getDayOfYear(), 3 * padding);
      case 'V' -> padded(time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), 2 * padding);
      case 'u' -> Integer.toString(time.getDayOfWeek().getValue());
      case 'w' -> Integer.toString(time.getDayOfWeek().getValue() % 7);
      case 'H' -> padded(time.getHour(), 2 * padding);
      case 'I' -> padded((time.getHour() + 11) % 12 + 1, 2 * padding);
      case 'M' -> padded(time.getMinute(), 2 * padding);
      case 'S' -> padded(time.getSecond(), 2 * padding);
      case 'g' -> padded(time.getNano() / 1_000_000, 3);
      case 'f' -> padded(time.getNano() / 1_000, 6);
      case 'p' -> time.getHour() < 12 ? "AM" : "PM";
      case 'A' -> capitalized(time.getDayOfWeek().name());
      case 'a' -> capitalized(time.getDayOfWeek().name().substring(0, 3));
      case 'B' -> capitalized(time.getMonth().name());
      case 'b' -> capitalized(time.getMonth().name().substring(0, 3));
      case 'F' -> format(time, "%Y-%m-%d");
      case 'T' -> format(time, "%H:%M:%S");
      case '%' -> "%";
      default -> null;
    };
  }

  private static String capitalized(String upperCase) {
    return upperCase.charAt(0) + upperCase.substring(1).toLowerCase(Locale.ROOT);
  }
}
