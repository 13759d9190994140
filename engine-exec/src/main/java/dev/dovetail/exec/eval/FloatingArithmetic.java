package dev.dovetail.exec.eval;

import dev.dovetail.core.expr.Arithmetic.Operator;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.kernel.DoubleArithmetic;
import dev.dovetail.exec.vector.Vector;
import java.util.List;

/**
 * Arithmetic on REAL and DOUBLE. Overflow and division by zero both leave a result that is not
 * finite, so a batch is computed unchecked and searched for errors only if it holds one.
 */
final class FloatingArithmetic {
  private FloatingArithmetic() {}

  static CompiledExpr compile(
      Operator operator, CompiledExpr left, CompiledExpr right, SqlType type) {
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
    return CompiledExpr.strict(type, null, false, List.of(left, right), () -> kernel);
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
