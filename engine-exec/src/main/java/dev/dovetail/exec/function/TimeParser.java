package dev.dovetail.exec.function;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.Month;
import org.jspecify.annotations.Nullable;

/** Reads a time by a strptime format, in English. White space in the format matches any amount. */
final class TimeParser {
  /** POSIX reads a year of two digits as one from 1969 to 2068. */
  private static final int FIRST_SHORT_YEAR = 1969;

  private final String text;
  private int position;
  private int year = 1900;
  private int month = 1;
  private int day = 1;
  private int hour;
  private int minute;
  private int second;
  private int nanos;
  private @Nullable Boolean afternoon;

  private TimeParser(String text) {
    this.text = text;
  }

  static LocalDateTime parse(String text, String format) {
    LocalDateTime time = tryParse(text, format);
    if (time == null) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT, "'" + text + "' does not match the format '" + format + "'");
    }
    return time;
  }

  /** Null if the text does not match. */
  static @Nullable LocalDateTime tryParse(String text, String format) {
    TimeParser parser = new TimeParser(text.strip());
    try {
      parser.read(format.strip());
      return parser.result();
    } catch (DateTimeException e) {
      return null;
    }
  }

  private void read(String format) {
    int at = 0;
    while (at < format.length()) {
      char next = format.charAt(at++);
      if (Character.isWhitespace(next)) {
        while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
          position++;
        }
      } else if (next == '%') {
        at += format.startsWith("-", at) ? 1 : 0;
        readField(at < format.length() ? format.charAt(at++) : ' ');
      } else {
        require(skip(String.valueOf(next)));
      }
    }
  }

  private void readField(char letter) {
    switch (letter) {
      case 'Y' -> year = number(4);
      case 'y' -> year = FIRST_SHORT_YEAR + Math.floorMod(number(2) - FIRST_SHORT_YEAR, 100);
      case 'm' -> month = number(2);
      case 'B', 'b' -> month = monthByName();
      case 'd' -> day = number(2);
      case 'H' -> hour = number(2);
      case 'I' -> {
        hour = number(2);
        require(hour >= 1 && hour <= 12);
      }
      case 'M' -> minute = number(2);
      case 'S' -> second = number(2);
      case 'f' -> {
        int start = position;
        nanos = number(6) * Math.powExact(10, 9 - (position - start));
      }
      case 'p' -> {
        afternoon = skip("PM");
        require(afternoon || skip("AM"));
      }
      case 'F' -> read("%Y-%m-%d");
      case 'T' -> read("%H:%M:%S");
      case '%' -> require(skip("%"));
      default ->
          throw new SqlException(ErrorCode.INVALID_ARGUMENT, "strptime does not know %" + letter);
    }
  }

  private LocalDateTime result() {
    require(position == text.length() && year > 0 && (afternoon == null || hour <= 12));
    int hourOfDay = afternoon == null ? hour : hour % 12 + (afternoon ? 12 : 0);
    return LocalDateTime.of(year, month, day, hourOfDay, minute, second, nanos);
  }

  private int number(int mostDigits) {
    int start = position;
    int end = Math.min(text.length(), start + mostDigits);
    while (position < end && text.charAt(position) >= '0' && text.charAt(position) <= '9') {
      position++;
    }
    require(position > start);
    return Integer.parseInt(text, start, position, 10);
  }

  private int monthByName() {
    for (Month candidate : Month.values()) {
      if (skip(candidate.name()) || skip(candidate.name().substring(0, 3))) {
        return candidate.getValue();
      }
    }
    throw new DateTimeException("no such month");
  }

  private boolean skip(String expected) {
    boolean found = text.regionMatches(true, position, expected, 0, expected.length());
    position += found ? expected.length() : 0;
    return found;
  }

  private static void require(boolean matches) {
    if (!matches) {
      throw new DateTimeException("the text does not match");
    }
  }
}
