package dev.dovetail.exec.eval;

import dev.dovetail.core.expr.Arithmetic.Operator;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.kernel.DoubleArithmetic;
import dev.dovetail.exec.kernel.Int128;
import dev.dovetail.exec.kernel.Quotients;
import dev.dovetail.exec.vector.Vector;
import java.math.BigDecimal;
import java.util.List;

/**
 * Arithmetic on REAL and DOUBLE. Overflow and division by zero both leave a result that is not
 * finite, so a batch is computed unchecked and searched for errors only if it holds one.
 */
final class FloatingArithmetic {
  private FloatingArithmetic() {}

  static CompiledExpr compile(
      Operator operator, CompiledExpr left, CompiledExpr right, SqlType type) {
    if (left.type().isExact()) {
      return quotient(left, right);
    }
    Kernel kernel =
        (arguments, count, out) -> {
          compute(operator, arguments[0].values(), arguments[1].values(), count, out.values());
          if (type.kind() == SqlType.Kind.REAL) {
            DoubleArithmetic.roundToFloat(out.values(), count);
          }
          if (!DoubleArithmetic.allFinite(out.values(), count)) {
            check(operator, arguments[0], arguments[1], count, out, type);
          }
        };
    return CompiledExpr.strict(type, null, false, List.of(left, right), _ -> kernel);
  }

  /** Divides exact numbers, with a single rounding. */
  private static CompiledExpr quotient(CompiledExpr left, CompiledExpr right) {
    int leftScale = left.type().scale();
    int rightScale = right.type().scale();
    Kernel kernel =
        (arguments, count, out) -> {
          for (int row = 0; row < count; row++) {
            if (!out.isNull(row)) {
              out.values()[row] =
                  Double.doubleToRawLongBits(
                      divide(arguments[0], leftScale, arguments[1], rightScale, row));
            }
          }
        };
    return CompiledExpr.strict(SqlType.DOUBLE, null, false, List.of(left, right), _ -> kernel);
  }

  private static double divide(Vector left, int leftScale, Vector right, int rightScale, int row) {
    long dividend = left.values()[row];
    long divisor = right.values()[row];
    if (divisor == 0 && right.highAt(row) == 0) {
      throw ExactArithmetic.divisionByZero();
    }
    if (Int128.fitsLong(left.highAt(row), dividend)
        && Int128.fitsLong(right.highAt(row), divisor)) {
      return Quotients.nearest(dividend, leftScale, divisor, rightScale);
    }
    return Quotients.nearest(
        new BigDecimal(Int128.toBigInteger(left.highAt(row), dividend), leftScale),
        new BigDecimal(Int128.toBigInteger(right.highAt(row), divisor), rightScale));
  }

  private static void compute(Operator operator, long[] left, long[] right, int count, long[] out) {
    switch (operator) {
      case ADD -> DoubleArithmetic.add(left, right, count, out);
      case SUBTRACT -> DoubleArithmetic.subtract(left, right, count, out);
      case MULTIPLY -> DoubleArithmetic.multiply(left, right, count, out);
      case DIVIDE -> DoubleArithmetic.divide(left, right, count, out);
      case MODULO -> DoubleArithmetic.remainder(left, right, count, out);
    }
  }

  private static void check(
      Operator operator, Vector left, Vector right, int count, Vector out, SqlType type) {
    boolean divides = operator == Operator.DIVIDE || operator == Operator.MODULO;
    for (int i = 0; i < count; i++) {
      if (out.isNull(i)) {
        continue;
      }
      if (divides && right.doubleAt(i) == 0 && !Double.isNaN(left.doubleAt(i))) {
        throw ExactArithmetic.divisionByZero();
      }
      if (Double.isInfinite(out.doubleAt(i))
          && Double.isFinite(left.doubleAt(i))
          && Double.isFinite(right.doubleAt(i))) {
        throw ExactArithmetic.outOfRange(type);
      }
    }
  }
}
