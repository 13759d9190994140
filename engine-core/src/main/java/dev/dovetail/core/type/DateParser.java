package dev.dovetail.core.type;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and timestamps from text, in one of two grammars. SQL takes the year first, as in
 * {@code 2026-03-04 13:05}. A file may also spell a date as people do, and so needs a {@link
 * DateOrder}; an offset from UTC is applied there, and dropped. The plain form, which both share
 * and large files have, is read straight from bytes.
 */
public final class DateParser {
  /** The result for bytes that are not a date in the plain form. */
  public static final long NOT_PLAIN = Long.MIN_VALUE;

  /** Years of two digits from this one on are in the 1900s, as in POSIX. */
  private static final int PIVOT_YEAR = 69;

  private static final int[] DAYS_BEFORE_MONTH = {
    0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365
  };
  private static final int DAYS_FROM_YEAR_1_TO_1970 = 719_162;

  private static final Pattern SQL =
      Pattern.compile(
          "(?<year>\\d{4,7})[-/](?<month>\\d\\d?)[-/](?<day>\\d\\d?)"
              + "(?:(?:T| +)(?<hour>\\d\\d?):(?<minute>\\d\\d?)(?::(?<second>\\d\\d?)(?:\\.(?<fraction>\\d+))?)?Z?)?"
              + "(?<bc> BC)?",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern ANY_SPELLING =
      Pattern.compile(
          "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
              + "(?<a>\\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?(?<mark>[-/. ]) ?(?<b>\\d\\d?|[a-z]{3,9})(?:st|nd|rd|th)?(?:\\k<mark> ?|, ?| )(?<c>\\d{1,4})"
              + "(?:(?:T|,? +)(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?"
              + "(?:[ \u202F]?(?<half>[ap])m)?(?: ?(?:Z|UTC|GMT|(?<offset>[+-]\\d\\d(?::?\\d\\d)?)))?)?",
          Pattern.CASE_INSENSITIVE);

  private final Matcher parts;

  private DateParser(Matcher parts) {
    this.parts = parts;
  }

  /** The day of a date or timestamp in SQL's grammar, or null if the text is none. */
  public static @Nullable LocalDate parseDate(String text) {
    LocalDateTime time = parseSql(text, false);
    return time == null ? null : time.toLocalDate();
  }

  /** A date or timestamp in SQL's grammar, to the nearest microsecond; null if the text is none. */
  public static @Nullable LocalDateTime parseTimestamp(String text) {
    return parseSql(text, true);
  }

  private static @Nullable LocalDateTime parseSql(String text, boolean withFraction) {
    DateParser date = new DateParser(SQL.matcher(text));
    if (!date.parts.matches() || date.number("year") == 0) {
      return null;
    }
    int year = date.parts.group("bc") == null ? date.number("year") : 1 - date.number("year");
    try {
      return date.atHour(
              LocalDate.of(year, date.number("month"), date.number("day")), date.number("hour"))
          .plusNanos(withFraction ? date.nanos() : 0);
    } catch (DateTimeException e) {
      return null;
    }
  }

  /**
   * A date in any spelling, to be {@link #read} in some order. Null if the text has no such shape.
   */
  public static @Nullable DateParser matchAnySpelling(String text) {
    Matcher parts = ANY_SPELLING.matcher(text.replace('\u00A0', ' '));
    return text.length() <= 64 && parts.matches() ? new DateParser(parts) : null;
  }

  public boolean hasTime() {
    return parts.group("hour") != null;
  }

  /**
   * The value when read in this order, or null if there is none.
   *
   * @param chosen whether the user named the order. If not, dots put the day first, as everywhere
   *     that they are used, and what may be a version number, such as 1.2.10, is no date
   */
  public @Nullable LocalDateTime read(DateOrder order, boolean chosen) {
    String a = parts.group("a");
    String b = parts.group("b");
    String c = parts.group("c");
    char mark = parts.group("mark").charAt(0);
    boolean named = isWord(a) || isWord(b);
    boolean yearFirst = !isWord(a) && (a.length() == 4 || order == DateOrder.YMD);
    String year = yearFirst ? a : c;
    boolean doubtful = !named && (mark == ' ' || (year.length() == 2 && mark != '/'));
    if (year.length() % 2 != 0 || (doubtful && !chosen)) {
      return null;
    }
    boolean dayFirst =
        !yearFirst && !isWord(a) && (named || order == DateOrder.DMY || (mark == '.' && !chosen));
    String day = yearFirst ? c : dayFirst ? a : b;
    String month = yearFirst || dayFirst ? b : a;
    int number = Integer.parseInt(year);
    if (isWord(day) || day.length() > 2 || (year.length() == 4 && number == 0)) {
      return null;
    }
    try {
      int fullYear = year.length() == 4 ? number : number + (number >= PIVOT_YEAR ? 1900 : 2000);
      return atTime(LocalDate.of(fullYear, monthNumber(month), Integer.parseInt(day)));
    } catch (DateTimeException e) {
      return null;
    }
  }

  private @Nullable LocalDateTime atTime(LocalDate date) {
    int hour = number("hour");
    String half = parts.group("half");
    if (half != null && hour > 12) {
      return null;
    }
    hour = half == null ? hour : hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    String offset = parts.group("offset");
    return atHour(date, hour)
        .plusNanos(nanos())
        .minusSeconds(offset == null ? 0 : ZoneOffset.of(offset).getTotalSeconds());
  }

  private LocalDateTime atHour(LocalDate date, int hour) {
    return date.atTime(hour, number("minute"), number("second"));
  }

  /** The fraction of a second, rounded to whole microseconds. */
  private long nanos() {
    String digits = Objects.requireNonNullElse(parts.group("fraction"), "") + "000000000";
    return (Long.parseLong(digits, 0, 9, 10) + 500) / 1000 * 1000;
  }

  private int number(String group) {
    return Integer.parseInt(Objects.requireNonNullElse(parts.group(group), "0"));
  }

  private static boolean isWord(String part) {
    return part.charAt(0) > '9';
  }

  private static int monthNumber(String month) {
    if (!isWord(month)) {
      return Integer.parseInt(month);
    }
    String start = month.toUpperCase(Locale.ROOT);
    return Arrays.stream(Month.values())
        .filter(name -> name.name().startsWith(start))
        .mapToInt(Month::getValue)
        .findFirst()
        .orElse(0);
  }

  /** The days since 1970 of exactly {@code 2026-03-04}: the form that large files have. */
  public static long plainDays(byte[] bytes, int from, int to) {
    if (to - from != 10 || bytes[from + 4] != '-' || bytes[from + 7] != '-') {
      return NOT_PLAIN;
    }
    int year = 100 * twoDigits(bytes, from) + twoDigits(bytes, from + 2);
    int month = twoDigits(bytes, from + 5);
    int day = twoDigits(bytes, from + 8);
    if (year < 1 || month < 1 || month > 12 || day < 1) {
      return NOT_PLAIN;
    }
    int leapDay = (year & 3) == 0 && (year % 100 != 0 || year % 400 == 0) ? 1 : 0;
    if (day
        > DAYS_BEFORE_MONTH[month] - DAYS_BEFORE_MONTH[month - 1] + (month == 2 ? leapDay : 0)) {
      return NOT_PLAIN;
    }
    int past = year - 1;
    return 365 * past
        + past / 4
        - past / 100
        + past / 400
        + DAYS_BEFORE_MONTH[month - 1]
        + (month > 2 ? leapDay : 0)
        + day
        - 1
        - DAYS_FROM_YEAR_1_TO_1970;
  }

  /** The microseconds since 1970 of exactly {@code 2026-03-04 13:05:00}, with a space or a T. */
  public static long plainMicros(byte[] bytes, int from, int to) {
    if (to - from != 19
        || (bytes[from + 10] != ' ' && bytes[from + 10] != 'T')
        || bytes[from + 13] != ':'
        || bytes[from + 16] != ':') {
      return NOT_PLAIN;
    }
    long days = plainDays(bytes, from, from + 10);
    int hour = twoDigits(bytes, from + 11);
    int minute = twoDigits(bytes, from + 14);
    int second = twoDigits(bytes, from + 17);
    if (days == NOT_PLAIN
        || (hour | minute | second) < 0
        || hour > 23
        || minute > 59
        || second > 59) {
      return NOT_PLAIN;
    }
    return days * Interval.MICROS_PER_DAY + ((hour * 60 + minute) * 60 + second) * 1_000_000L;
  }

  /** Negative, by more than any year, if either byte is no digit. */
  private static int twoDigits(byte[] bytes, int at) {
    int tens = bytes[at] - '0';
    int ones = bytes[at + 1] - '0';
    return (tens | ones | 9 - tens | 9 - ones) < 0 ? -100_000 : 10 * tens + ones;
  }
}
