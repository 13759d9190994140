package dev.dovetail.exec.function;

import static dev.dovetail.core.type.SqlType.BIGINT;
import static dev.dovetail.core.type.SqlType.DOUBLE;
import static dev.dovetail.core.type.SqlType.TIME;
import static dev.dovetail.core.type.SqlType.TIMESTAMP;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.TimeOfDay;
import dev.dovetail.exec.eval.ExactArithmetic;
import dev.dovetail.exec.eval.RowKernel;
import dev.dovetail.exec.kernel.Int128;
import dev.dovetail.exec.kernel.LongArithmetic;
import java.time.LocalDate;
import java.time.LocalTime;

/** Functions that build, round and move points in time. */
final class TimeFunctions {
  private static final int FRACTION_DIGITS = 6;

  /** PostgreSQL counts time from 2000, and rounds halves away from that. */
  private static final long MICROS_TO_2000 =
      LocalDate.of(2000, 1, 1).toEpochDay() * Interval.MICROS_PER_DAY;

  private TimeFunctions() {}

  static void define(Library library) {
    library
        .function("make_time")
        .takes(BIGINT, BIGINT, DOUBLE)
        .returns(TIME)
        .mayFail()
        .rows(TimeFunctions::makeTime);
    library
        .function("round_seconds")
        .takes(TIMESTAMP, BIGINT)
        .mayFail()
        .rows(row -> roundSeconds(row, MICROS_TO_2000));
    library
        .function("round_seconds")
        .takes(TIME, BIGINT)
        .mayFail()
        .rows(row -> roundSeconds(row, 0));
  }

  private static LocalTime makeTime(RowKernel.Row row) {
    long hour = row.slot(0);
    long minute = row.slot(1);
    double second = row.floating(2);
    if (hour < 0 || hour > 24 || minute < 0 || minute > 59 || !(second >= 0 && second <= 60)) {
      throw ExactArithmetic.outOfRange(TIME);
    }
    return TimeOfDay.ofMicros((hour * 60 + minute) * 60_000_000 + (long) Math.rint(second * 1e6));
  }

  private static long roundSeconds(RowKernel.Row row, long origin) {
    if (row.slot(1) < 0) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT, "the digits of a second must not be negative");
    }
    long unit = Int128.powerOfTen((int) Math.max(0, FRACTION_DIGITS - row.slot(1)));
    long units = LongArithmetic.divideRounding(Math.subtractExact(row.slot(0), origin), unit);
    return Math.addExact(Math.multiplyExact(units, unit), origin);
  }
}
