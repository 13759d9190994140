package dev.dovetail.exec.eval;

import dev.dovetail.core.type.Interval;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads intervals such as {@code 1 year 2 months}, {@code -1.5 days} and {@code 3 days 04:05:06}.
 */
final class IntervalParser {
  private static final BigDecimal SIXTY = BigDecimal.valueOf(60);
  private static final Pattern PART =
      Pattern.compile(
          "\\s*(?:(?<sign>[+-]?)(?<hours>\\d+):(?<minutes>[0-5]?\\d)(?::(?<seconds>[0-5]?\\d(?:\\.\\d+)?))?(?!\\d)"
              + "|(?<amount>[+-]?(?:\\d+\\.?\\d*|\\.\\d+))\\s*(?<unit>[a-z]+|$)),?");

  private BigDecimal months = BigDecimal.ZERO;
  private BigDecimal days = BigDecimal.ZERO;
  private BigDecimal seconds = BigDecimal.ZERO;

  private IntervalParser() {}

  /** Null if the text is no interval; an {@link ArithmeticException} if it is too long a one. */
  static @Nullable Interval parse(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    boolean ago = lower.endsWith(" ago");
    String parts = ago ? lower.substring(0, lower.length() - " ago".length()).strip() : lower;
    IntervalParser sum = new IntervalParser();
    Matcher part = PART.matcher(parts);
    int position = 0;
    do {
      if (!part.region(position, parts.length()).lookingAt() || !sum.add(part)) {
        return null;
      }
      position = part.end();
    } while (position < parts.length());
    return sum.finish(ago ? -1 : 1);
  }

  private boolean add(Matcher part) {
    if (part.group("hours") != null) {
      BigDecimal clock =
          number(part, "hours")
              .multiply(SIXTY)
              .add(number(part, "minutes"))
              .multiply(SIXTY)
              .add(number(part, "seconds"));
      seconds = seconds.add("-".equals(part.group("sign")) ? clock.negate() : clock);
      return true;
    }
    BigDecimal amount = number(part, "amount");
    switch (Objects.requireNonNull(part.group("unit"))) {
      case "millennium", "millennia" -> months = months.add(times(amount, 12_000));
      case "century", "centuries" -> months = months.add(times(amount, 1_200));
      case "decade", "decades" -> months = months.add(times(amount, 120));
      case "year", "years", "yr", "yrs", "y" ->
          months = months.add(times(amount, 12).setScale(0, RoundingMode.HALF_EVEN));
      case "quarter", "quarters" -> months = months.add(times(amount, 3));
      case "month", "months", "mon", "mons" -> months = months.add(amount);
      case "week", "weeks", "w" -> days = days.add(times(amount, 7));
      case "day", "days", "d" -> days = days.add(amount);
      case "hour", "hours", "hr", "hrs", "h" -> seconds = seconds.add(times(amount, 3_600));
      case "minute", "minutes", "min", "mins", "m" -> seconds = seconds.add(times(amount, 60));
      case "second", "seconds", "sec", "secs", "s", "" -> seconds = seconds.add(amount);
      case "millisecond", "milliseconds", "ms" -> seconds = seconds.add(amount.movePointLeft(3));
      case "microsecond", "microseconds", "us" -> seconds = seconds.add(amount.movePointLeft(6));
      default -> {
        return false;
      }
    }
    return true;
  }

  /** Fractions spill downwards, at 30 days to the month and 24 hours to the day. */
  private Interval finish(int sign) {
    BigDecimal allDays = days.add(times(months.remainder(BigDecimal.ONE), 30));
    BigDecimal allSeconds = seconds.add(times(allDays.remainder(BigDecimal.ONE), 86_400));
    Interval interval =
        new Interval(
            times(months, sign).toBigInteger().intValueExact(),
            times(allDays, sign).toBigInteger().intValueExact(),
            times(allSeconds, sign)
                .movePointRight(6)
                .setScale(0, RoundingMode.HALF_UP)
                .longValueExact());
    interval.totalMicros(); // Fails now if no slot can hold it.
    return interval;
  }

  private static BigDecimal times(BigDecimal amount, long factor) {
    return amount.multiply(BigDecimal.valueOf(factor));
  }

  private static BigDecimal number(Matcher part, String group) {
    return new BigDecimal(Objects.requireNonNullElse(part.group(group), "0"));
  }
}
