package dev.dovetail.exec.function;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.TimeOfDay;
import dev.dovetail.exec.eval.ValueText;
import dev.dovetail.exec.kernel.Int128;
import java.time.LocalDateTime;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A template of PostgreSQL's {@code to_char} and {@code to_date}, such as {@code FMDD Mon YYYY},
 * cut into its fields and the text between them. {@link DateTemplateReader} reads by it.
 */
record DateTemplate(String text, List<DateTemplate.Item> items) {
  private static final String NUMBERS =
      "HH24|HH12|HH|MI|SSSSS|SSSS|SS|MS|US|FF[1-6]|YYYY|YYY|YY|Y|IYYY|IYY|IY|IDDD|ID|IW|I|MM|DDD|DD|D|WW|W|CC|J|Q";
  private static final String WORDS =
      "MONTH|MON|DAY|DY|[AP]M|[AP]\\.M\\.|AD|BC|A\\.D\\.|B\\.C\\.|RM|TZH|TZM|TZ|OF|FX|Y,YYY";
  private static final Pattern ITEM =
      Pattern.compile(
          "(?<prefix>FM|fm|TM|tm)?(?:(?<word>Month|Mon|Day|Dy|%s|%s)|(?<number>%s|%s)(?<ordinal>TH|th)?)"
                  .formatted(
                      WORDS,
                      WORDS.toLowerCase(Locale.ROOT),
                      NUMBERS,
                      NUMBERS.toLowerCase(Locale.ROOT))
              + "|\"(?<quoted>(?:\\\\.|[^\"])*+)\"?|(?:\\\\(?=\"))?(?<other>.)",
          Pattern.DOTALL);

  /**
   * A field, or some text that stands for itself.
   *
   * @param field in upper case; empty for text
   * @param written the field in the case that its words are to have, or the text
   * @param padded false after FM, and for a word after TM
   * @param ordinal TH or th after a number, or empty
   */
  record Item(String field, String written, boolean padded, String ordinal) {}

  static DateTemplate of(String text) {
    List<Item> items = new ArrayList<>();
    for (Matcher item = ITEM.matcher(text); item.find(); ) {
      String field = item.group(item.group("word") != null ? "word" : "number");
      if (field != null) {
        items.add(
            new Item(
                field.toUpperCase(Locale.ROOT),
                field,
                item.group("prefix") == null
                    || (item.group("prefix").equalsIgnoreCase("TM") && item.group("word") == null),
                Objects.requireNonNullElse(item.group("ordinal"), "")));
      } else {
        String quoted = item.group("quoted");
        items.add(
            new Item(
                "",
                quoted == null ? item.group("other") : quoted.replaceAll("\\\\(.)", "$1"),
                true,
                ""));
      }
    }
    return new DateTemplate(text, items);
  }

  /** Writes a timestamp or an interval. */
  String format(Object value) {
    StringBuilder out = new StringBuilder();
    for (Item item : items) {
      out.append(
          item.field().isEmpty()
              ? item.written()
              : value instanceof Interval span
                  ? ofInterval(item, span)
                  : ofTimestamp(item, (LocalDateTime) value));
    }
    return out.toString();
  }

  private static String ofTimestamp(Item item, LocalDateTime time) {
    long year = Math.abs(DatePart.skippingZero(time.getYear()));
    return switch (item.field()) {
      case "YYYY", "YYY", "YY", "Y" -> year(item, year);
      case "Y,YYY" -> year / 1000 + "," + ValueText.padded(year % 1000, 3);
      case "IYYY", "IYY", "IY", "I" -> year(item, Math.abs((Long) DatePart.ISOYEAR.of(time)));
      case "CC" -> number(item, (Long) DatePart.CENTURY.of(time), 2);
      case "Q" -> number(item, time.get(IsoFields.QUARTER_OF_YEAR), 1);
      case "MM" -> number(item, time.getMonthValue(), 2);
      case "MONTH" -> word(item, time.getMonth().name(), 9);
      case "MON" -> word(item, time.getMonth().name().substring(0, 3), 3);
      case "RM" -> word(item, NumberTemplate.roman(time.getMonthValue()), 4);
      case "WW" -> number(item, (time.getDayOfYear() + 6) / 7, 2);
      case "W" -> number(item, (time.getDayOfMonth() + 6) / 7, 1);
      case "IW" -> number(item, time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), 2);
      case "DDD" -> number(item, time.getDayOfYear(), 3);
      case "IDDD" ->
          number(
              item,
              7L * (time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR) - 1)
                  + time.getDayOfWeek().getValue(),
              3);
      case "DD" -> number(item, time.getDayOfMonth(), 2);
      case "D" -> number(item, time.getDayOfWeek().getValue() % 7 + 1, 1);
      case "ID" -> number(item, time.getDayOfWeek().getValue(), 1);
      case "J" -> number(item, time.getLong(JulianFields.JULIAN_DAY), 1);
      case "DAY" -> word(item, time.getDayOfWeek().name(), 9);
      case "DY" -> word(item, time.getDayOfWeek().name().substring(0, 3), 3);
      case "AD", "BC" -> word(item, time.getYear() > 0 ? "AD" : "BC", 0);
      case "A.D.", "B.C." -> word(item, time.getYear() > 0 ? "A.D." : "B.C.", 0);
      case "TZ" -> "";
      case "OF", "TZH" -> "+00";
      case "TZM" -> "00";
      default -> ofClock(item, TimeOfDay.toMicros(time.toLocalTime()));
    };
  }

  private static String ofInterval(Item item, Interval span) {
    return switch (item.field()) {
      case "YYYY", "YYY", "YY", "Y" -> year(item, span.months() / 12);
      case "MM" -> number(item, span.months() % 12, 2);
      case "DDD" -> number(item, 30L * span.months() + span.days(), 3);
      case "DD" -> number(item, span.days(), 2);
      default -> ofClock(item, span.micros());
    };
  }

  private static String ofClock(Item item, long micros) {
    long seconds = micros / 1_000_000;
    long hours = seconds / 3600;
    return switch (item.field()) {
      case "HH24" -> number(item, hours, 2);
      case "HH12", "HH" -> number(item, hours % 12 == 0 ? 12 : hours % 12, 2);
      case "MI" -> number(item, seconds / 60 % 60, 2);
      case "SS" -> number(item, seconds % 60, 2);
      case "SSSS", "SSSSS" -> number(item, seconds, 1);
      case "MS", "US", "FF1", "FF2", "FF3", "FF4", "FF5", "FF6" ->
          ValueText.padded(Math.abs(micros % 1_000_000), 6)
              .substring(0, fractionDigits(item.field()));
      case "AM", "PM" -> word(item, hours % 24 < 12 ? "AM" : "PM", 0);
      case "A.M.", "P.M." -> word(item, hours % 24 < 12 ? "A.M." : "P.M.", 0);
      case "FX" -> "";
      default ->
          throw new SqlException(
              ErrorCode.INVALID_ARGUMENT, "a time of day or an interval has no " + item.written());
    };
  }

  static int fractionDigits(String field) {
    return field.equals("MS") ? 3 : field.equals("US") ? 6 : field.charAt(2) - '0';
  }

  /** A field of fewer than four letters shows the year's last digits. */
  private static String year(Item item, long year) {
    int digits = item.field().length();
    return number(item, digits == 4 ? year : year % Int128.powerOfTen(digits), digits);
  }

  private static String number(Item item, long value, int width) {
    String digits =
        (value < 0 ? "-" : "") + ValueText.padded(Math.abs(value), item.padded() ? width : 1);
    return item.ordinal().isEmpty()
        ? digits
        : digits + inCaseOf(item.ordinal(), NumberTemplate.ordinalSuffix(digits));
  }

  private static String word(Item item, String upperCase, int width) {
    return inCaseOf(item.written(), upperCase)
        + (item.padded() ? " ".repeat(Math.max(0, width - upperCase.length())) : "");
  }

  /** The word in upper case, in lower case or with a capital, as the model is. */
  static String inCaseOf(String model, String upperCase) {
    int capitals =
        Character.isLowerCase(model.charAt(0))
            ? 0
            : Character.isLowerCase(model.charAt(1)) ? 1 : upperCase.length();
    return upperCase.substring(0, capitals)
        + upperCase.substring(capitals).toLowerCase(Locale.ROOT);
  }
}
