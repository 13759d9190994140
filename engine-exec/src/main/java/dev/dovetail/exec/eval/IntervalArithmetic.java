package dev.dovetail.exec.eval;

import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;

/**
 * Arithmetic on intervals, field by field as in PostgreSQL. An overflow is an ArithmeticException.
 */
public final class IntervalArithmetic {
  private static final int DAYS_PER_MONTH = 30;

  private IntervalArithmetic() {}

  public static Interval negated(Interval interval) {
    return new Interval(
        Math.negateExact(interval.months()),
        Math.negateExact(interval.days()),
        Math.negateExact(interval.micros()));
  }

  public static Interval sum(Interval left, Interval right) {
    return new Interval(
        Math.addExact(left.months(), right.months()),
        Math.addExact(left.days(), right.days()),
        Math.addExact(left.micros(), right.micros()));
  }

  /** Fractions of months spill into days, and fractions of days into the time. */
  public static Interval scaled(Interval interval, double factor, double divisor) {
    if (divisor == 0) {
      throw ExactArithmetic.divisionByZero();
    }
    double months = interval.months() * factor / divisor;
    // Rounded, so that a third of a month is 10 days and not a hair less.
    double spilledDays = Math.rint(months % 1 * DAYS_PER_MONTH * 1e6) / 1e6;
    double ownDays = interval.days() * factor / divisor;
    double fractions = Math.rint((ownDays % 1 + spilledDays % 1) * Interval.MICROS_PER_DAY);
    long days =
        Math.addExact(
            (long) ownDays, (long) spilledDays + (long) (fractions / Interval.MICROS_PER_DAY));
    double micros =
        Math.rint(interval.micros() * factor / divisor + fractions % Interval.MICROS_PER_DAY);
    if (!(Math.abs(micros) < 0x1p63)) {
      throw ExactArithmetic.outOfRange(SqlType.INTERVAL);
    }
    return new Interval(Math.toIntExact((long) months), Math.toIntExact(days), (long) micros);
  }
}
