package dev.dovetail.exec.eval;

import dev.dovetail.core.type.Interval;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads intervals in PostgreSQL's three styles: its own ({@code 1 year 2 months}, {@code -1.5
 * days}, {@code 3 days 04:05:06}), SQL's ({@code 1-2 3 4:05:06}) and ISO 8601's ({@code
 * P1Y2M3DT4H}).
 */
final class IntervalParser {
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final String NUMBER = "(?:\\d+\\.?\\d*|\\.\\d+)";
  private static final Pattern PART =
      Pattern.compile(
          "\\s*(?<sign>[+-]?)\\s*(?:"
              + "(?<first>\\d+):(?<second>[0-5]?\\d)(?::(?<third>60|[0-5]?\\d))?(?<fraction>\\.\\d*)?(?![\\d:])"
              + "|(?<years>\\d+)-(?<months>1[01]|0?\\d)(?![\\d.:])"
              + "|(?<amount>"
              + NUMBER
              + ")\\s*(?:(?<unit>[a-z]+)|$|(?<beforeClock>(?<=\\s)(?=[+-]?\\d+:)))),?");
  private static final Pattern ISO =
      Pattern.compile(
          "p(?!t?$)(?:(#)y)?(?:(#)m)?(?:(#)w)?(?:(#)d)?(?:t(?:(#)h)?(?:(#)m)?(?:(#)s)?)?"
              .replace("#", "-?" + NUMBER));
  private static final List<String> ISO_UNITS =
      List.of("year", "month", "week", "day", "hour", "minute", "second");

  private BigInteger months = BigInteger.ZERO;
  private BigInteger days = BigInteger.ZERO;
  private BigInteger micros = BigInteger.ZERO;

  private IntervalParser() {}

  /** Null if the text is no interval; an {@link ArithmeticException} if it is too long a one. */
  static @Nullable Interval parse(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    IntervalParser sum = new IntervalParser();
    Matcher iso = ISO.matcher(lower);
    if (iso.matches()) {
      for (int i = 0; i < ISO_UNITS.size(); i++) {
        sum.add(number(iso.group(i + 1)), ISO_UNITS.get(i));
      }
      return sum.finish(1);
    }
    boolean ago = lower.endsWith(" ago");
    String parts = ago ? lower.substring(0, lower.length() - " ago".length()).strip() : lower;
    Matcher part = PART.matcher(parts);
    int position = parts.startsWith("@") ? 1 : 0;
    do {
      if (!part.region(position, parts.length()).lookingAt() || !sum.add(part)) {
        return null;
      }
      position = part.end();
    } while (position < parts.length());
    return sum.finish(ago ? -1 : 1);
  }

  private boolean add(Matcher part) {
    long sign = "-".equals(part.group("sign")) ? -1 : 1;
    Function<String, BigDecimal> field = group -> times(number(part.group(group)), sign);
    if (part.group("amount") != null) {
      String bareUnit = part.group("beforeClock") != null ? "day" : "second";
      return add(field.apply("amount"), Objects.requireNonNullElse(part.group("unit"), bareUnit));
    }
    if (part.group("years") != null) {
      return add(field.apply("years"), "year") && add(field.apply("months"), "month");
    }
    // Only seconds have fractions, so 1:30.5 starts with minutes, although 1:30 starts with hours.
    boolean hasHours = part.group("third") != null || part.group("fraction") == null;
    return add(field.apply("first"), hasHours ? "hour" : "minute")
        && add(field.apply("second"), hasHours ? "minute" : "second")
        && add(field.apply("third").add(field.apply("fraction")), "second");
  }

  /** False if there is no such unit. */
  private boolean add(BigDecimal amount, String unit) {
    switch (unit) {
      case "millennium", "millennia", "millenniums", "mil", "mils" ->
          addYears(times(amount, 1_000));
      case "century", "centuries", "cent", "c" -> addYears(times(amount, 100));
      case "decade", "decades", "dec", "decs" -> addYears(times(amount, 10));
      case "year", "years", "yr", "yrs", "y" -> addYears(amount);
      case "quarter", "quarters" -> addMonths(times(amount, 3));
      case "month", "months", "mon", "mons" -> addMonths(amount);
      case "week", "weeks", "w" -> addDays(times(amount, 7));
      case "day", "days", "d" -> addDays(amount);
      case "hour", "hours", "hr", "hrs", "h" -> addMicros(times(amount, 3_600 * MICROS_PER_SECOND));
      case "minute", "minutes", "min", "mins", "m" ->
          addMicros(times(amount, 60 * MICROS_PER_SECOND));
      case "second", "seconds", "sec", "secs", "s" -> addMicros(times(amount, MICROS_PER_SECOND));
      case "millisecond", "milliseconds", "msec", "msecs", "ms" -> addMicros(times(amount, 1_000));
      case "microsecond", "microseconds", "usec", "usecs", "us" -> addMicros(amount);
      default -> {
        return false;
      }
    }
    return true;
  }

  private void addYears(BigDecimal amount) {
    addMonths(times(amount, 12).setScale(0, RoundingMode.HALF_EVEN));
  }

  /** Each fraction spills downwards, at 30 days to the month and 24 hours to the day. */
  private void addMonths(BigDecimal amount) {
    months = months.add(amount.toBigInteger());
    addDays(times(amount.remainder(BigDecimal.ONE), 30));
  }

  private void addDays(BigDecimal amount) {
    days = days.add(amount.toBigInteger());
    addMicros(times(amount.remainder(BigDecimal.ONE), Interval.MICROS_PER_DAY));
  }

  private void addMicros(BigDecimal amount) {
    micros = micros.add(amount.setScale(0, RoundingMode.HALF_DOWN).toBigInteger());
  }

  private Interval finish(int sign) {
    Interval interval =
        new Interval(
            Math.multiplyExact(months.intValueExact(), sign),
            Math.multiplyExact(days.intValueExact(), sign),
            Math.multiplyExact(micros.longValueExact(), sign));
    interval.totalMicros(); // Fails now if no slot can hold it.
    return interval;
  }

  private static BigDecimal times(BigDecimal amount, long factor) {
    return amount.multiply(BigDecimal.valueOf(factor));
  }

  private static BigDecimal number(@Nullable String digits) {
    return digits == null || digits.equals(".") ? BigDecimal.ZERO : new BigDecimal(digits);
  }
}
