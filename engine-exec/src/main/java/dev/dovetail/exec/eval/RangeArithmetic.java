package dev.dovetail.exec.eval;

import dev.dovetail.core.catalog.ColumnStatistics.Range;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Bounds;
import dev.dovetail.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Applies {@link Bounds} to the ranges of vectors, which are null past 64 bits. */
final class RangeArithmetic {
  private RangeArithmetic() {}

  /** Null if an operand is unbounded or the result may not fit a long. */
  static @Nullable Range of(
      Arithmetic.Operator operator, @Nullable Range left, @Nullable Range right) {
    if (left == null || right == null) {
      return null;
    }
    return Bounds.of(left).apply(operator, Bounds.of(right)).toRange();
  }

  /** Whether every value in the range is one of the type. */
  static boolean fits(@Nullable Range range, SqlType type) {
    return range != null && Bounds.of(range).fit(type);
  }

  /** What remains of a range once values outside the type have raised errors. */
  static @Nullable Range clip(@Nullable Range range, SqlType type) {
    return (range == null ? Bounds.of(type) : Bounds.of(range).clip(Bounds.of(type))).toRange();
  }
}
