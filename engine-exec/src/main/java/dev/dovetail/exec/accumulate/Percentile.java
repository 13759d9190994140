package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ExactArithmetic;
import dev.dovetail.exec.eval.IntervalArithmetic;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Vector;
import java.util.Objects;

/**
 * Where a percentile lies among sorted values: at one of them, or some way from one to the next.
 * Grouped and windowed calls both ask this class, and differ only in how they find a value by rank.
 *
 * @param fraction counts from the greatest value if it is negative
 */
public record Percentile(Method method, double fraction) {
  /** The ways to turn a fraction into a rank. */
  public enum Method {
    /** Interpolates between the two nearest values. */
    CONTINUOUS,
    /** The first value that has at least this fraction of the values at or before it. */
    DISCRETE,
    /** The same in floating point, as PostgreSQL has it, where 0.07 of 100 is just over 7. */
    DISCRETE_IN_DOUBLES
  }

  public static final Percentile MEDIAN = new Percentile(Method.CONTINUOUS, 0.5);

  /** The percentile that a call of this function asks for. */
  public static Percentile of(AggregateFunction function, double fraction) {
    return switch (function.name()) {
      case "quantile_disc" -> new Percentile(Method.DISCRETE, fraction);
      case "percentile_disc" -> new Percentile(Method.DISCRETE_IN_DOUBLES, fraction);
      default -> new Percentile(Method.CONTINUOUS, fraction);
    };
  }

  /** The ascending rank, from 0, of the value at or before the percentile of so many values. */
  public int firstRank(int count) {
    double share = Math.abs(fraction);
    double rank =
        switch (method) {
          case CONTINUOUS -> Math.floor(share * (count - 1));
          // Lowering the product by its possible error keeps a whole number whole.
          case DISCRETE -> Math.ceil(share * count * (1 - 0x1p-51)) - 1;
          case DISCRETE_IN_DOUBLES -> Math.ceil(share * count) - 1;
        };
    return fraction < 0 ? count - 1 - Math.max(0, (int) rank) : Math.max(0, (int) rank);
  }

  /** The rank of the value at or after the percentile. */
  public int secondRank(int count) {
    return firstRank(count) + (weight(count) == 0 ? 0 : fraction < 0 ? -1 : 1);
  }

  /** The percentile, given the slots of the values at the two ranks. It is not for intervals. */
  public long between(long first, long second, int count, SqlType type) {
    double weight = weight(count);
    if (weight == 0 || first == second) {
      return first;
    }
    if (!type.isFloating()) {
      return first + Math.round(((double) second - (double) first) * weight);
    }
    double from = Double.longBitsToDouble(first);
    double to = Double.longBitsToDouble(second);
    double result = weight == 0.5 ? (from + to) / 2 : from + weight * (to - from);
    return Double.doubleToLongBits(
        Double.isFinite(result) ? result : from * (1 - weight) + to * weight);
  }

  /** The same for boxed values, of any type if the percentile is discrete. */
  public Object between(Object first, Object second, int count, SqlType type) {
    if (weight(count) == 0) {
      return first;
    }
    if (first instanceof Interval from && second instanceof Interval to) {
      try {
        Interval gap = IntervalArithmetic.sum(to, IntervalArithmetic.negated(from));
        return IntervalArithmetic.sum(from, IntervalArithmetic.scaled(gap, weight(count), 1));
      } catch (ArithmeticException e) {
        throw ExactArithmetic.outOfRange(type);
      }
    }
    long[] slot = {between(Boxing.low(first), Boxing.low(second), count, type)};
    return Objects.requireNonNull(Boxing.get(new Vector(slot, null, null, null), 0, type));
  }

  /** How far the percentile lies from the first value towards the second, from 0 up to 1. */
  private double weight(int count) {
    double position = Math.abs(fraction) * (count - 1);
    return method == Method.CONTINUOUS ? position - Math.floor(position) : 0;
  }
}
