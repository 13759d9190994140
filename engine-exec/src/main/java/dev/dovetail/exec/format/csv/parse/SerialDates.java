package dev.dovetail.exec.format.csv.parse;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** Dates as a spreadsheet keeps them, and saves them if a cell has lost its format: 46085.5. */
public final class SerialDates {
  private static final LocalDateTime DAY_ZERO = LocalDateTime.of(1899, 12, 30, 0, 0);
  private static final BigDecimal SECONDS_PER_DAY = BigDecimal.valueOf(86_400);

  /** Before March 1900, spreadsheets count a leap day that never was. */
  private static final BigDecimal FIRST = BigDecimal.valueOf(61);

  private static final BigDecimal PAST_LAST = BigDecimal.valueOf(2_958_465);

  private SerialDates() {}

  /** To the nearest second, or null if the number is no date. */
  static @Nullable LocalDateTime read(BigDecimal days) {
    return days.compareTo(FIRST) < 0 || days.compareTo(PAST_LAST) > 0
        ? null
        : DAY_ZERO.plusSeconds(
            days.multiply(SECONDS_PER_DAY).setScale(0, RoundingMode.HALF_UP).longValue());
  }

  /** Whether a number lies from 30,000 to 59,999, which as dates are 1982 to 2064. */
  public static boolean isRecent(byte[] bytes, int from, int to) {
    if (to - from < 5 || bytes[from] < '3' || bytes[from] > '5') {
      return false;
    }
    for (int at = from + 1; at < to; at++) {
      boolean fits =
          at == from + 5
              ? bytes[at] == '.' || bytes[at] == ','
              : bytes[at] >= '0' && bytes[at] <= '9';
      if (!fits) {
        return false;
      }
    }
    return true;
  }
}
