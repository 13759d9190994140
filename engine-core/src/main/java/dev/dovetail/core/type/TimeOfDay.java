package dev.dovetail.core.type;

import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The values of TIME, which run from 00:00:00 through 24:00:00 in microseconds. Java's times end
 * before 24:00, so {@link LocalTime#MAX} stands for it, as in PostgreSQL's JDBC driver.
 */
public final class TimeOfDay {
  /** The decimal places of a second that times and timestamps hold. */
  public static final int SECOND_DIGITS = 6;

  private static final Pattern CLOCK =
      Pattern.compile(
          "(\\d\\d?):(\\d\\d?)(?::(\\d\\d?)(\\.\\d*)?)?(?:[ \u202F]?([ap])m)?",
          Pattern.CASE_INSENSITIVE);

  private TimeOfDay() {}

  public static boolean isValid(long micros) {
    return micros >= 0 && micros <= Interval.MICROS_PER_DAY;
  }

  public static LocalTime ofMicros(long micros) {
    return micros == Interval.MICROS_PER_DAY
        ? LocalTime.MAX
        : LocalTime.ofNanoOfDay(Math.multiplyExact(micros, 1000));
  }

  public static long toMicros(LocalTime time) {
    return time.equals(LocalTime.MAX) ? Interval.MICROS_PER_DAY : time.toNanoOfDay() / 1000;
  }

  /** What a clock shows this long after midnight, on whichever day that is. */
  public static LocalTime afterMidnight(long micros) {
    return ofMicros(Math.floorMod(micros, Interval.MICROS_PER_DAY));
  }

  /** Reads {@code 13:05}, {@code 1:05:06.5 PM} or a timestamp's time; null if the text is none. */
  public static @Nullable LocalTime parse(String text) {
    Matcher clock = CLOCK.matcher(text);
    if (!clock.matches()) {
      LocalDateTime moment = text.contains(":") ? DateParser.parseTimestamp(text) : null;
      return moment == null ? null : moment.toLocalTime();
    }
    long hour = Long.parseLong(clock.group(1));
    long minute = Long.parseLong(clock.group(2));
    long second = Long.parseLong(Objects.requireNonNullElse(clock.group(3), "0"));
    double fraction = Double.parseDouble("0" + Objects.requireNonNullElse(clock.group(4), ""));
    String half = clock.group(5);
    if (minute > 59 || second > 60 || (half != null && hour > 12)) {
      return null;
    }
    hour = half == null ? hour : hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    long micros =
        ((hour * 60 + minute) * 60 + second) * 1_000_000 + (long) Math.rint(fraction * 1e6);
    return isValid(micros) ? ofMicros(micros) : null;
  }
}
