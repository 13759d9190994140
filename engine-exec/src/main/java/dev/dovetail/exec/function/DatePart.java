package dev.dovetail.exec.function;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The fields and units of time, as date_part, date_trunc and date_diff name them. */
enum DatePart {
  MILLENNIUM("millennia"),
  CENTURY("centuries"),
  DECADE,
  YEAR("y", "yr"),
  ISOYEAR,
  QUARTER,
  MONTH("mon"),
  WEEK("w", "weekofyear"),
  DAY("d", "dayofmonth"),
  DOW("dayofweek", "weekday"),
  ISODOW,
  DOY("dayofyear"),
  HOUR("h", "hr"),
  MINUTE("min"),
  SECOND("s", "sec"),
  MILLISECOND("ms"),
  MICROSECOND("us"),
  EPOCH;

  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
  private static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
  private static final double SECONDS_PER_DAY = 86_400;

  private final List<String> aliases;

  DatePart(String... aliases) {
    this.aliases = List.of(aliases);
  }

  static DatePart named(String name) {
    String wanted = name.toLowerCase(Locale.ROOT);
    for (DatePart part : values()) {
      if (wanted.equals(part.toString())
          || wanted.equals(part + "s")
          || part.aliases.contains(wanted)) {
        return part;
      }
    }
    List<String> known = Arrays.stream(values()).map(DatePart::toString).toList();
    throw new SqlException(
        ErrorCode.INVALID_ARGUMENT,
        "'" + name + "' is not a part of a date or time" + Suggestions.didYouMean(name, known));
  }

  /** The parts that carry fractions of a second are DOUBLE, and the others BIGINT. */
  SqlType type() {
    return this == SECOND || this == MILLISECOND || this == EPOCH ? SqlType.DOUBLE : SqlType.BIGINT;
  }

  /** This field of a point in time, boxed as {@link #type()} asks. */
  Object of(LocalDateTime time) {
    long year = time.getYear();
    return switch (this) {
      case MILLENNIUM -> skippingZero(Math.ceilDiv(year, 1000));
      case CENTURY -> skippingZero(Math.ceilDiv(year, 100));
      case DECADE -> Math.floorDiv(year, 10);
      case YEAR -> skippingZero(year);
      case ISOYEAR -> skippingZero(time.getLong(IsoFields.WEEK_BASED_YEAR));
      case QUARTER -> time.getLong(IsoFields.QUARTER_OF_YEAR);
      case MONTH -> (long) time.getMonthValue();
      case WEEK -> time.getLong(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case DAY -> (long) time.getDayOfMonth();
      case DOW -> time.getDayOfWeek().getValue() % 7L;
      case ISODOW -> (long) time.getDayOfWeek().getValue();
      case DOY -> (long) time.getDayOfYear();
      case EPOCH -> time.toEpochSecond(ZoneOffset.UTC) + time.getNano() / 1e9;
      case HOUR, MINUTE, SECOND, MILLISECOND, MICROSECOND ->
          ofClock(time.toLocalTime().toNanoOfDay() / 1000);
    };
  }

  Object of(Interval interval) {
    long months = interval.months();
    return switch (this) {
      case MILLENNIUM -> months / 12_000;
      case CENTURY -> months / 1_200;
      case DECADE -> months / 120;
      case YEAR -> months / 12;
      case QUARTER -> months % 12 / 3 + 1;
      case MONTH -> months % 12;
      case DAY -> (long) interval.days();
      case EPOCH ->
          ((double) (months / 12) * 365.25 + months % 12 * 30 + interval.days()) * SECONDS_PER_DAY
              + interval.micros() / 1e6;
      case HOUR, MINUTE, SECOND, MILLISECOND, MICROSECOND -> ofClock(interval.micros());
      case ISOYEAR, WEEK, DOW, ISODOW, DOY ->
          throw new SqlException(ErrorCode.INVALID_ARGUMENT, "an interval has no " + this);
    };
  }

  /** Whether a time of day has this part. */
  boolean isOfClock() {
    return compareTo(HOUR) >= 0;
  }

  /** The length of a day or a shorter unit; 0 for any other part. */
  long fixedMicros() {
    return switch (this) {
      case DAY -> Interval.MICROS_PER_DAY;
      case HOUR -> MICROS_PER_HOUR;
      case MINUTE -> MICROS_PER_MINUTE;
      case SECOND -> MICROS_PER_SECOND;
      case MILLISECOND -> 1000;
      case MICROSECOND -> 1;
      default -> 0;
    };
  }

  /** The start of the unit in which the time lies. */
  LocalDateTime truncate(LocalDateTime time) {
    LocalDateTime day = time.truncatedTo(ChronoUnit.DAYS);
    int year = time.getYear();
    return switch (this) {
      case MILLENNIUM -> newYear(Math.floorDiv(year - 1, 1000) * 1000 + 1);
      case CENTURY -> newYear(Math.floorDiv(year - 1, 100) * 100 + 1);
      case DECADE -> newYear(Math.floorDiv(year, 10) * 10);
      case YEAR -> newYear(year);
      case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
      case MONTH -> day.withDayOfMonth(1);
      case WEEK -> day.with(DayOfWeek.MONDAY);
      case DAY -> day;
      case HOUR -> time.truncatedTo(ChronoUnit.HOURS);
      case MINUTE -> time.truncatedTo(ChronoUnit.MINUTES);
      case SECOND -> time.truncatedTo(ChronoUnit.SECONDS);
      case MILLISECOND -> time.truncatedTo(ChronoUnit.MILLIS);
      case MICROSECOND -> time;
      case ISOYEAR, DOW, ISODOW, DOY, EPOCH -> throw notAUnit();
    };
  }

  /** How many of this unit's boundaries lie between two times. Weeks are whole spans of 7 days. */
  long difference(LocalDateTime from, LocalDateTime to) {
    return switch (this) {
      case MILLENNIUM -> truncate(from).until(truncate(to), ChronoUnit.MILLENNIA);
      case CENTURY -> truncate(from).until(truncate(to), ChronoUnit.CENTURIES);
      case DECADE -> truncate(from).until(truncate(to), ChronoUnit.DECADES);
      case YEAR -> truncate(from).until(truncate(to), ChronoUnit.YEARS);
      case QUARTER -> MONTH.difference(truncate(from), truncate(to)) / 3;
      case MONTH -> truncate(from).until(truncate(to), ChronoUnit.MONTHS);
      case WEEK -> DAY.difference(from, to) / 7;
      case DAY -> truncate(from).until(truncate(to), ChronoUnit.DAYS);
      case HOUR -> truncate(from).until(truncate(to), ChronoUnit.HOURS);
      case MINUTE -> truncate(from).until(truncate(to), ChronoUnit.MINUTES);
      case SECOND -> truncate(from).until(truncate(to), ChronoUnit.SECONDS);
      case MILLISECOND -> truncate(from).until(truncate(to), ChronoUnit.MILLIS);
      case MICROSECOND -> from.until(to, ChronoUnit.MICROS);
      case ISOYEAR, DOW, ISODOW, DOY, EPOCH -> throw notAUnit();
    };
  }

  /** There is no year 0: the year before 1 is -1. */
  static long skippingZero(long year) {
    return year > 0 ? year : year - 1;
  }

  private Object ofClock(long micros) {
    long inMinute = micros % MICROS_PER_MINUTE;
    return switch (this) {
      case HOUR -> micros / MICROS_PER_HOUR;
      case MINUTE -> micros % MICROS_PER_HOUR / MICROS_PER_MINUTE;
      case SECOND -> inMinute / 1e6;
      case MILLISECOND -> inMinute / 1e3;
      default -> inMinute;
    };
  }

  private static LocalDateTime newYear(int year) {
    return LocalDate.ofYearDay(year, 1).atStartOfDay();
  }

  private SqlException notAUnit() {
    return new SqlException(ErrorCode.INVALID_ARGUMENT, this + " is not a unit of time");
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
