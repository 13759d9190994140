package dev.dovetail.core.type;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A span of time. Months and days stand apart because their lengths vary. */
public record Interval(int months, int days, long micros) {
  public static final long MICROS_PER_DAY = 86_400_000_000L;

  /** The length by which intervals compare: a month counts as 30 days, as in PostgreSQL. */
  public long totalMicros() {
    try {
      return Math.addExact(Math.multiplyExact(months * 30L + days, MICROS_PER_DAY), micros);
    } catch (ArithmeticException e) {
      throw new SqlException(ErrorCode.OUT_OF_RANGE, "interval out of range", e);
    }
  }

  /** PostgreSQL's spelling, such as {@code 1 year 2 mons 3 days 04:05:06}. */
  @Override
  public String toString() {
    List<String> parts = new ArrayList<>();
    addPart(parts, months / 12, "year");
    addPart(parts, months % 12, "mon");
    addPart(parts, days, "day");
    if (micros != 0 || parts.isEmpty()) {
      long seconds = Math.abs(micros / 1_000_000);
      String fraction =
          String.format(Locale.ROOT, ".%06d", Math.abs(micros % 1_000_000))
              .replaceAll("\\.?0*$", "");
      parts.add(
          String.format(
              Locale.ROOT,
              "%s%02d:%02d:%02d%s",
              micros < 0 ? "-" : plusSign(parts),
              seconds / 3600,
              seconds / 60 % 60,
              seconds % 60,
              fraction));
    }
    return String.join(" ", parts);
  }

  private static void addPart(List<String> parts, int amount, String unit) {
    if (amount != 0) {
      parts.add(
          (amount < 0 ? "" : plusSign(parts)) + amount + " " + unit + (amount == 1 ? "" : "s"));
    }
  }

  /** A positive part after a negative one shows its sign, lest the minus seem to cover both. */
  private static String plusSign(List<String> earlier) {
    return !earlier.isEmpty() && earlier.getLast().startsWith("-") ? "+" : "";
  }
}
