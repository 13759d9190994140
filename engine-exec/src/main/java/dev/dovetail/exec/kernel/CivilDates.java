package dev.dovetail.exec.kernel;

/**
 * The Gregorian year, month and day of a count of days since 1970, without objects or branches. It
 * counts from a first of March, which puts each leap day last in its year (Neri and Schneider,
 * "Euclidean affine functions and their application to calendar algorithms", 2022).
 */
public final class CivilDates {
  private static final long DAYS_PER_400_YEARS = 146_097;
  private static final long DAYS_PER_4_YEARS = 1_461;
  private static final long DAYS_FROM_MARCH_TO_JANUARY = 306;

  /** Enough periods of 400 years to make every date's day number positive. */
  private static final long SHIFTED_PERIODS = 15_000;

  private static final long SHIFTED_DAYS = 719_468 + SHIFTED_PERIODS * DAYS_PER_400_YEARS;

  private CivilDates() {}

  public static void years(long[] days, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = year(days[i]);
    }
  }

  public static void months(long[] days, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = month(days[i]);
    }
  }

  public static void daysOfMonth(long[] days, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = dayOfMonth(days[i]);
    }
  }

  /** The astronomical year, in which 1 BC is 0. */
  public static long year(long day) {
    long century = (4 * (day + SHIFTED_DAYS) + 3) / DAYS_PER_400_YEARS;
    long marchYear = 100 * century + quarterDaysOfCentury(day) / DAYS_PER_4_YEARS;
    return marchYear
        - 400 * SHIFTED_PERIODS
        + ((DAYS_FROM_MARCH_TO_JANUARY - 1 - daysSinceMarch(day)) >>> 63);
  }

  public static long month(long day) {
    return ((5 * daysSinceMarch(day) + 2) / 153 + 2) % 12 + 1;
  }

  public static long dayOfMonth(long day) {
    return (5 * daysSinceMarch(day) + 2) % 153 / 5 + 1;
  }

  private static long quarterDaysOfCentury(long day) {
    return ((4 * (day + SHIFTED_DAYS) + 3) % DAYS_PER_400_YEARS) | 3;
  }

  private static long daysSinceMarch(long day) {
    return quarterDaysOfCentury(day) % DAYS_PER_4_YEARS / 4;
  }
}
