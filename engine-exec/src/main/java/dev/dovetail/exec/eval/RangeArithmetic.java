package dev.dovetail.exec.eval;

import dev.dovetail.core.catalog.ColumnStatistics.Range;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.ColumnShape;
import java.math.BigInteger;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Bounds the result of exact arithmetic, given bounds on its operands. */
final class RangeArithmetic {
  private RangeArithmetic() {}

  /** Null if an operand is unbounded or the result may not fit a long. */
  static @Nullable Range of(
      Arithmetic.Operator operator, @Nullable Range left, @Nullable Range right) {
    if (left == null || right == null) {
      return null;
    }
    return switch (operator) {
      case ADD -> corners(left, right, BigInteger::add);
      case SUBTRACT -> corners(left, right, BigInteger::subtract);
      case MULTIPLY -> corners(left, right, BigInteger::multiply);
      // A divisor that changes sign gives the extremes at 1 and -1.
      case DIVIDE ->
          corners(
              left,
              right.min() > 0 || right.max() < 0 ? right : new Range(-1, 1),
              BigInteger::divide);
      case MODULO -> {
        long largest = Math.max(0, Math.max(right.max() <= 0 ? 0 : right.max() - 1, ~right.min()));
        yield new Range(Math.clamp(left.min(), -largest, 0L), Math.clamp(left.max(), 0L, largest));
      }
    };
  }

  /** Whether every value in the range is one of the type. */
  static boolean fits(@Nullable Range range, SqlType type) {
    Range limits = ColumnShape.of(type).range();
    return range != null
        && (limits == null || (limits.min() <= range.min() && range.max() <= limits.max()));
  }

  /** What remains of a range once values outside the type have raised errors. */
  static @Nullable Range clip(@Nullable Range range, SqlType type) {
    Range limits = ColumnShape.of(type).range();
    if (range == null || limits == null) {
      return range == null ? limits : range;
    }
    return new Range(
        Math.clamp(range.min(), limits.min(), limits.max()),
        Math.clamp(range.max(), limits.min(), limits.max()));
  }

  private static @Nullable Range corners(
      Range left, Range right, BinaryOperator<BigInteger> operation) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (long first : new long[] {left.min(), left.max()}) {
      for (long second : new long[] {right.min(), right.max()}) {
        BigInteger corner = operation.apply(BigInteger.valueOf(first), BigInteger.valueOf(second));
        if (corner.bitLength() >= Long.SIZE) {
          return null;
        }
        min = Math.min(min, corner.longValue());
        max = Math.max(max, corner.longValue());
      }
    }
    return new Range(min, max);
  }
}
