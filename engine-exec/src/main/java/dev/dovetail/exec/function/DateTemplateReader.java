package dev.dovetail.exec.function;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads a time by a {@link DateTemplate}, as leniently as PostgreSQL does: any separator matches
 * any other, spaces may surround a field, and the text may end before the template or go on after
 * it.
 */
final class DateTemplateReader {
  /** A year of fewer than four digits is one of those from this year on. */
  private static final int FIRST_YEAR_OF_TWO_DIGITS = 1970;

  private static final int FIRST_YEAR_OF_THREE_DIGITS = 1520;

  private final String text;
  private int position;

  /** Whether the next field follows without a separator, so that this one has its usual width. */
  private boolean fixedWidth;

  /** What has been read, by the name of the field that usually spells it. */
  private final Map<String, Integer> fields = new HashMap<>();

  private DateTemplateReader(String text) {
    this.text = text;
  }

  static LocalDateTime read(String text, DateTemplate template) {
    DateTemplateReader reader = new DateTemplateReader(text);
    try {
      reader.readItems(template.items());
    } catch (NumberFormatException e) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          "'" + text + "' does not match the template '" + template.text() + "'",
          e);
    }
    try {
      return reader.date().atTime(reader.time());
    } catch (DateTimeException e) {
      throw new SqlException(
          ErrorCode.OUT_OF_RANGE,
          "'"
              + text
              + "' has a field that is out of range for the template '"
              + template.text()
              + "'",
          e);
    }
  }

  private void readItems(List<DateTemplate.Item> items) {
    // Spaces that were skipped around a field may have been meant for the template's own text.
    int spareSpaces = skipSpaces();
    for (int i = 0; i < items.size() && position < text.length(); i++) {
      DateTemplate.Item item = items.get(i);
      if (!item.field().isEmpty()) {
        fixedWidth =
            item.padded()
                && item.ordinal().isEmpty()
                && i + 1 < items.size()
                && startsWithDigit(items.get(i + 1));
        skipSpaces();
        readField(item.field());
        position = Math.min(text.length(), position + item.ordinal().length());
        spareSpaces = skipSpaces();
        continue;
      }
      for (int at = 0; at < item.written().length() && position < text.length(); at++) {
        boolean skips =
            Character.isLetterOrDigit(item.written().charAt(at))
                ? spareSpaces <= 0
                : !Character.isLetterOrDigit(text.charAt(position));
        position += skips ? 1 : 0;
        spareSpaces -= skips ? 0 : 1;
      }
    }
  }

  private static boolean startsWithDigit(DateTemplate.Item item) {
    return item.field().isEmpty()
        ? !item.written().isEmpty() && Character.isDigit(item.written().charAt(0))
        : !item.field().startsWith("MON")
            && !Set.of("DAY", "DY", "AM", "PM", "A.M.", "P.M.").contains(item.field());
  }

  private void readField(String field) {
    switch (field) {
      case "YYYY", "YYY", "YY", "Y" -> set("YYYY", year(field.length()));
      case "IYYY", "IYY", "IY", "I" -> set("IYYY", year(field.length()));
      case "MM", "DD", "HH24", "MI", "SS", "IW", "WW" -> set(field, number(2));
      case "HH", "HH12" -> set("HH12", number(2));
      case "DDD" -> set(field, number(3));
      case "ID", "D", "Q" -> set(field, number(1));
      case "J" -> set(field, number(7));
      case "SSSS", "SSSSS" -> set("SSSS", number(5));
      case "MS", "US", "FF1", "FF2", "FF3", "FF4", "FF5", "FF6" -> {
        int start = position;
        int width = DateTemplate.fractionDigits(field);
        int digits = number(width);
        set(
            "US",
            Math.multiplyExact(digits, Math.powExact(10, 6 - Math.min(width, position - start))));
      }
      case "MONTH", "MON" -> set("MM", 1 + oneOf(names(Month.values(), field.equals("MON"))));
      case "DAY", "DY" -> set("ID", 1 + oneOf(names(DayOfWeek.values(), field.equals("DY"))));
      case "AM", "PM" -> set("PM", oneOf(List.of("AM", "PM")));
      case "A.M.", "P.M." -> set("PM", oneOf(List.of("A.M.", "P.M.")));
      case "AD", "BC" -> set("BC", oneOf(List.of("AD", "BC")));
      case "A.D.", "B.C." -> set("BC", oneOf(List.of("A.D.", "B.C.")));
      default ->
          throw new SqlException(
              ErrorCode.UNSUPPORTED, "reading the field " + field + " is not supported");
    }
  }

  private LocalDate date() {
    if (fields.containsKey("J")) {
      return LocalDate.EPOCH.with(JulianFields.JULIAN_DAY, get("J", 0));
    }
    if (fields.containsKey("IYYY") || fields.containsKey("IW")) {
      if (Stream.of("YYYY", "MM", "DD", "DDD", "WW").anyMatch(fields::containsKey)) {
        throw new SqlException(
            ErrorCode.INVALID_ARGUMENT,
            "a template cannot mix ISO weeks with the ordinary calendar; write IYYY-IW-ID");
      }
      LocalDate inFirstWeek = LocalDate.of(get("IYYY", 0), 1, 4);
      return fields.containsKey("IW")
          ? inFirstWeek
              .with(IsoFields.WEEK_OF_WEEK_BASED_YEAR, get("IW", 1))
              .with(DayOfWeek.of(get("ID", 1)))
          : inFirstWeek.withDayOfYear(1);
    }
    int year = get("BC", 0) == 1 ? 1 - get("YYYY", 1) : get("YYYY", 0);
    if (!fields.containsKey("MM") && (fields.containsKey("DDD") || fields.containsKey("WW"))) {
      return LocalDate.ofYearDay(year, get("DDD", 7 * get("WW", 1) - 6));
    }
    return LocalDate.of(year, get("MM", 1), get("DD", 1));
  }

  private LocalTime time() {
    int hour = get("HH24", 0);
    if (fields.containsKey("HH12") || fields.containsKey("PM")) {
      hour = get("HH12", hour);
      if (hour < 1 || hour > 12) {
        throw new SqlException(
            ErrorCode.OUT_OF_RANGE, "a 12-hour clock has no hour " + hour + "; write HH24");
      }
      hour = hour % 12 + 12 * get("PM", 0);
    }
    LocalTime whole =
        fields.containsKey("SSSS")
            ? LocalTime.ofSecondOfDay(get("SSSS", 0))
            : LocalTime.of(hour, get("MI", 0), get("SS", 0));
    return whole.with(ChronoField.MICRO_OF_SECOND, get("US", 0));
  }

  private int get(String field, int otherwise) {
    return fields.getOrDefault(field, otherwise);
  }

  private void set(String field, int value) {
    if (fields.computeIfAbsent(field, _ -> value) != value) {
      throw new NumberFormatException("two values for " + field);
    }
  }

  private int year(int width) {
    int start = position;
    int year = number(width);
    if (width == 4 || position - start >= 4) {
      return year;
    }
    return year < 100
        ? FIRST_YEAR_OF_TWO_DIGITS + Math.floorMod(year - FIRST_YEAR_OF_TWO_DIGITS, 100)
        : FIRST_YEAR_OF_THREE_DIGITS + Math.floorMod(year - FIRST_YEAR_OF_THREE_DIGITS, 1000);
  }

  private int number(int width) {
    int start = position;
    int end = fixedWidth ? Math.min(text.length(), start + width) : text.length();
    while (position < end && Character.isDigit(text.charAt(position))) {
      position++;
    }
    if (fixedWidth && position - start < width) {
      throw new NumberFormatException("too few digits");
    }
    return Integer.parseInt(text, start, position, 10);
  }

  private static List<String> names(Enum<?>[] values, boolean abbreviated) {
    return Stream.of(values)
        .map(value -> abbreviated ? value.name().substring(0, 3) : value.name())
        .toList();
  }

  private int oneOf(List<String> words) {
    for (int i = 0; i < words.size(); i++) {
      if (text.regionMatches(true, position, words.get(i), 0, words.get(i).length())) {
        position += words.get(i).length();
        return i;
      }
    }
    throw new NumberFormatException("expected one of " + words);
  }

  private int skipSpaces() {
    int start = position;
    while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
      position++;
    }
    return position - start;
  }
}
