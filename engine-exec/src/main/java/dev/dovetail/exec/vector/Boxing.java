package dev.dovetail.exec.vector;

import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.core.type.TimeOfDay;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Converts between a vector's slots and the objects that a {@link Literal} holds. It serves
 * constants, results and rare slow paths, never a hot loop.
 */
public final class Boxing {
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

  private Boxing() {}

  public static @Nullable Object get(Vector vector, int row, SqlType type) {
    if (vector.isNull(row)) {
      return null;
    }
    long value = vector.values()[row];
    long high = vector.highAt(row);
    return switch (type.kind()) {
      case NULL -> null;
      case BOOLEAN -> value != 0;
      case SMALLINT, INTEGER, BIGINT -> value;
      case DECIMAL ->
          high == value >> 63
              ? BigDecimal.valueOf(value, type.scale())
              : new BigDecimal(toBigInteger(high, value), type.scale());
      case REAL, DOUBLE -> Double.longBitsToDouble(value);
      case VARCHAR -> vector.strings().get((int) value);
      case DATE -> LocalDate.ofEpochDay(value);
      case TIMESTAMP -> EPOCH.plus(value, ChronoUnit.MICROS);
      case TIME -> TimeOfDay.ofMicros(value);
      case INTERVAL -> {
        int months = (int) (high >> 32);
        int days = (int) high;
        yield new Interval(months, days, value - (months * 30L + days) * Interval.MICROS_PER_DAY);
      }
    };
  }

  /** Makes {@code out} hold the given values, which all have the given type. */
  public static void fill(Vector out, List<? extends @Nullable Object> values, SqlType type) {
    int count = values.size();
    long[] slots = out.reset(count);
    if (type.isText()) {
      out.resetStrings();
    }
    for (int row = 0; row < count; row++) {
      Object value = values.get(row);
      slots[row] =
          value == null ? 0 : value instanceof String text ? out.strings().add(text) : low(value);
      if (value == null) {
        out.writableNulls(count)[row] = true;
      }
      long high = value == null || value instanceof String ? 0 : high(value);
      if (out.high() != null || high != slots[row] >> 63) {
        out.writableHigh(count)[row] = high;
      }
    }
  }

  /** The slot value of anything but text. */
  public static long low(Object value) {
    return switch (value) {
      case Boolean truth -> truth ? 1 : 0;
      case Long number -> number;
      case BigDecimal decimal -> decimal.unscaledValue().longValue();
      case Double number -> Double.doubleToLongBits(number);
      case LocalDate date -> date.toEpochDay();
      case LocalDateTime time ->
          Math.addExact(
              Math.multiplyExact(time.toEpochSecond(ZoneOffset.UTC), 1_000_000L),
              time.getNano() / 1000);
      case LocalTime time -> TimeOfDay.toMicros(time);
      case Interval interval -> interval.totalMicros();
      default -> throw new IllegalArgumentException("no slot value for " + value.getClass());
    };
  }

  /** The upper half that goes with {@link #low}. */
  public static long high(Object value) {
    return switch (value) {
      case BigDecimal decimal -> decimal.unscaledValue().shiftRight(64).longValue();
      case Interval interval ->
          (long) interval.months() << 32 | Integer.toUnsignedLong(interval.days());
      default -> low(value) >> 63;
    };
  }

  public static BigInteger toBigInteger(long high, long low) {
    return BigInteger.valueOf(high)
        .shiftLeft(32)
        .add(BigInteger.valueOf(low >>> 32))
        .shiftLeft(32)
        .add(BigInteger.valueOf(low & 0xFFFF_FFFFL));
  }
}
