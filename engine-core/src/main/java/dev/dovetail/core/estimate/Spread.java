package dev.dovetail.core.estimate;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.core.type.TimeOfDay;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** How the values of a column lie on the number line. Dates count in days, timestamps in micros. */
sealed interface Spread {
  Spread UNKNOWN = new Unknown();

  /** Text, or numbers without statistics. */
  record Unknown() implements Spread {}

  /** Evenly, from {@code low} up to but excluding {@code high}. */
  record Even(double low, double high) implements Spread {
    double width() {
      return high - low;
    }

    double shareBelow(double value) {
      return Math.clamp((value - low) / width(), 0, 1);
    }
  }

  /** Normally, as sums and counts over groups tend to. This is what estimates HAVING. */
  record Bell(double mean, double deviation) implements Spread {
    /** Real data has longer tails than the curve, so neither end is ever thought empty. */
    private static final double TAIL = 1e-4;

    double shareBelow(double value) {
      double z = (value - mean) / deviation;
      // A logistic approximation of the normal distribution function.
      return Math.clamp(1 / (1 + Math.exp(-1.5976 * z - 0.070566 * z * z * z)), TAIL, 1 - TAIL);
    }
  }

  /** The MIN or MAX of groups, which about one row in each group equals. */
  record Extreme(double groupSize) implements Spread {}

  static Spread of(ColumnStatistics statistics, SqlType type) {
    ColumnStatistics.Range range = statistics.range();
    if (range == null) {
      return UNKNOWN;
    }
    double low = range.min() * step(type);
    double high = (range.max() + 1.0) * step(type);
    return low < high ? new Even(low, high) : UNKNOWN;
  }

  /** The distance between neighbouring values of a type. */
  static double step(SqlType type) {
    return type.isFloating() ? 0 : Math.pow(10, -type.scale());
  }

  /** Where a constant lies, or NaN if it is not on the number line. */
  static double position(Literal literal) {
    return switch (literal.value()) {
      case Number number -> number.doubleValue();
      case LocalDate date -> (double) date.toEpochDay();
      case LocalDateTime time -> time.toEpochSecond(ZoneOffset.UTC) * 1e6;
      case LocalTime time -> (double) TimeOfDay.toMicros(time);
      case null, default -> Double.NaN;
    };
  }
}
