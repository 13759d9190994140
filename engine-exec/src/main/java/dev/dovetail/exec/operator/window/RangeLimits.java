package dev.dovetail.exec.operator.window;

import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ValueCast;
import dev.dovetail.exec.kernel.Int128;
import dev.dovetail.exec.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;

/**
 * Moves each order key by the distance of a RANGE bound. This is not ordinary arithmetic, since it
 * never fails: a limit past the end of the key's type just lies beyond every key.
 */
final class RangeLimits {
  /** Beyond every decimal of 38 digits. */
  private static final BigInteger LARGEST_WIDE =
      BigInteger.ONE.shiftLeft(127).subtract(BigInteger.ONE);

  private static final BigInteger LARGEST_LONG = BigInteger.valueOf(Long.MAX_VALUE);

  private final Vector keys;
  private final SqlType type;
  private final int count;

  /** 1 if the distance is added to the keys, and -1 if it is subtracted. */
  private final int sign;

  /** Whether the frame holds the keys up to the limit, rather than those from it upwards. */
  private final boolean isUpper;

  RangeLimits(Vector keys, SqlType type, int count, boolean subtracts, boolean isUpper) {
    this.keys = keys;
    this.type = type;
    this.count = count;
    this.sign = subtracts ? -1 : 1;
    this.isUpper = isUpper;
  }

  /**
   * Fills {@code limits}, which has room for every row. The distance is a number or an interval.
   */
  void compute(Object distance, Vector limits) {
    limits.addNullsOf(keys, count);
    if (type.isFloating()) {
      moveFloating(sign * ((Number) distance).doubleValue(), limits.values());
    } else if (!(distance instanceof Interval span)) {
      moveExact(inSlots(decimalOf((Number) distance).movePointRight(type.scale()), 1), limits);
    } else if (span.months() == 0 || type.equals(SqlType.INTERVAL)) {
      moveExact(inSlots(BigDecimal.valueOf(span.totalMicros()), microsPerSlot()), limits);
    } else {
      moveByMonths(span, limits);
    }
  }

  /** An infinite distance from the opposite infinity takes in every number, as in PostgreSQL. */
  private void moveFloating(double step, long[] limits) {
    double widest = isUpper ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    for (int row = 0; row < count; row++) {
      double key = keys.doubleAt(row);
      limits[row] =
          Double.doubleToRawLongBits(Double.isInfinite(key) && key == -step ? widest : key + step);
    }
  }

  private void moveExact(BigInteger step, Vector limits) {
    boolean narrow = step.bitLength() < Long.SIZE && (keys.high() == null || !type.isExact());
    long narrowStep = step.longValue();
    BigInteger largest = type.isExact() ? LARGEST_WIDE : LARGEST_LONG;
    for (int row = 0; row < count; row++) {
      long key = keys.values()[row];
      long sum = key + narrowStep;
      boolean overflows = ((key ^ sum) & (narrowStep ^ sum)) < 0;
      long high = sum >> 63;
      if (!narrow || overflows) {
        BigInteger wideKey =
            Int128.toBigInteger(type.isExact() ? keys.highAt(row) : key >> 63, key);
        BigInteger limit = wideKey.add(step).min(largest).max(largest.negate());
        sum = limit.longValue();
        high = Int128.high(limit);
      }
      limits.values()[row] = sum;
      if (limits.high() != null || !Int128.fitsLong(high, sum)) {
        limits.writableHigh(count)[row] = high;
      }
    }
  }

  /** Months differ in length, so each key moves to its day in the other month, and then on. */
  private void moveByMonths(Interval span, Vector limits) {
    long slotsPerDay = Interval.MICROS_PER_DAY / microsPerSlot();
    long rest = inSlots(BigDecimal.valueOf(span.micros()), microsPerSlot()).longValue();
    for (int row = 0; row < count; row++) {
      if (keys.isNull(row)) {
        continue;
      }
      long key = keys.values()[row];
      long day = Math.floorDiv(key, slotsPerDay);
      long movedDay =
          LocalDate.ofEpochDay(day).plusMonths((long) sign * span.months()).toEpochDay();
      long days = movedDay - day + (long) sign * span.days();
      try {
        limits.values()[row] =
            Math.addExact(Math.addExact(key, Math.multiplyExact(days, slotsPerDay)), rest);
      } catch (ArithmeticException pastAllTimestamps) {
        limits.values()[row] = sign * Long.MAX_VALUE;
      }
    }
  }

  /** The signed distance in whole slots. A fraction is rounded towards the inside of the frame. */
  private BigInteger inSlots(BigDecimal distance, long perSlot) {
    return distance
        .multiply(BigDecimal.valueOf(sign))
        .divide(BigDecimal.valueOf(perSlot), 0, isUpper ? RoundingMode.FLOOR : RoundingMode.CEILING)
        .toBigInteger();
  }

  private long microsPerSlot() {
    return type.equals(SqlType.DATE) ? Interval.MICROS_PER_DAY : 1;
  }

  private static BigDecimal decimalOf(Number distance) {
    return distance instanceof Double floating
        ? BigDecimal.valueOf(Math.min(floating, Double.MAX_VALUE))
        : ValueCast.decimalOf(distance);
  }
}
