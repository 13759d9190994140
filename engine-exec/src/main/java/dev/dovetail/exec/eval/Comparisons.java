package dev.dovetail.exec.eval;

import dev.dovetail.core.expr.Comparison.Operator;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.kernel.Flags;
import dev.dovetail.exec.kernel.Int128;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Doubles;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compiles comparisons. Every operator is "equal" or "less", perhaps swapped or negated. */
final class Comparisons {
  private Comparisons() {}

  static CompiledExpr compile(
      Operator operator, CompiledExpr left, CompiledExpr right, boolean fastPaths) {
    SlotRange range = fastPaths ? asRange(operator, left, right) : null;
    if (range != null) {
      return left.map(
          SqlType.BOOLEAN,
          null,
          (values, count, out) ->
              Flags.between(values, range.min(), range.max(), range.flip(), count, out));
    }
    if (fastPaths
        && right.constantValue() instanceof String text
        && (operator == Operator.EQUAL || operator == Operator.NOT_EQUAL)
        && left.type().isText()) {
      CompiledExpr equal = Membership.compile(left, List.of(Literal.text(text)), true);
      return operator == Operator.EQUAL ? equal : TruthTests.not(equal);
    }
    boolean swapped = operator == Operator.GREATER || operator == Operator.LESS_OR_EQUAL;
    List<CompiledExpr> operands =
        swapped ? List.of(ordered(right), ordered(left)) : List.of(ordered(left), ordered(right));
    boolean equality =
        operator == Operator.EQUAL || operator == Operator.NOT_EQUAL || operator.isNullSafe();
    long flip =
        switch (operator) {
          case EQUAL, NOT_DISTINCT, LESS, GREATER -> 0;
          case NOT_EQUAL, DISTINCT, LESS_OR_EQUAL, GREATER_OR_EQUAL -> 1;
        };
    StringPool dictionary = left.shape().dictionary();
    boolean byCode =
        fastPaths && equality && dictionary != null && dictionary == right.shape().dictionary();
    boolean byText = left.type().isText() && right.type().isText() && !byCode;
    boolean mayBeWide = left.type().isWideDecimal() || right.type().isWideDecimal();
    Kernel kernel =
        (arguments, count, out) -> {
          Vector first = arguments[0];
          Vector second = arguments[1];
          if (byText) {
            compareText(first, second, equality, flip, count, out);
          } else if (mayBeWide && (first.high() != null || second.high() != null)) {
            compareWide(first, second, equality, flip, count, out.values());
          } else if (equality) {
            Flags.equal(first.values(), second.values(), flip, count, out.values());
          } else {
            Flags.less(first.values(), second.values(), flip, count, out.values());
          }
        };
    if (!operator.isNullSafe()) {
      return CompiledExpr.strict(SqlType.BOOLEAN, null, !byText, operands, _ -> kernel);
    }
    return CompiledExpr.nullAware(
        TruthTests.NEVER_NULL,
        !byText,
        operands,
        _ ->
            (arguments, count, out) -> {
              kernel.apply(arguments, count, out);
              compareNulls(arguments[0], arguments[1], flip, count, out.values());
            });
  }

  /** The left operand's passing slots, if the right is a constant other than NULL. */
  private static @Nullable SlotRange asRange(
      Operator operator, CompiledExpr left, CompiledExpr right) {
    Literal constant = right.constant();
    return constant == null || constant.isNull()
        ? null
        : SlotRange.of(left.shape(), operator, constant);
  }

  /** The operand with slots that are equal and ordered as its values are; text is left alone. */
  static CompiledExpr ordered(CompiledExpr operand) {
    if (!operand.type().isFloating()) {
      return operand;
    }
    if (operand.constantValue() instanceof Double value) {
      return CompiledExpr.of(Literal.bigint(Doubles.sortable(Boxing.low(value))));
    }
    return operand.map(SqlType.BIGINT, null, Comparisons::sortable);
  }

  private static void sortable(long[] bits, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = Doubles.sortable(bits[i]);
    }
  }

  private static void compareText(
      Vector left, Vector right, boolean equality, long flip, int count, Vector out) {
    StringPool leftPool = left.strings();
    StringPool rightPool = right.strings();
    long[] flags = out.values();
    for (int i = 0; i < count; i++) {
      if (!left.isNull(i) && !right.isNull(i)) {
        int leftCode = (int) left.values()[i];
        int rightCode = (int) right.values()[i];
        boolean holds =
            equality
                ? leftPool.isEqual(leftCode, rightPool, rightCode)
                : leftPool.compare(leftCode, rightPool, rightCode) < 0;
        flags[i] = (holds ? 1 : 0) ^ flip;
      }
    }
  }

  private static void compareWide(
      Vector left, Vector right, boolean equality, long flip, int count, long[] flags) {
    for (int i = 0; i < count; i++) {
      int order =
          Int128.compare(left.highAt(i), left.values()[i], right.highAt(i), right.values()[i]);
      flags[i] = ((equality ? order == 0 : order < 0) ? 1 : 0) ^ flip;
    }
  }

  private static void compareNulls(Vector left, Vector right, long flip, int count, long[] flags) {
    if (left.nulls() == null && right.nulls() == null) {
      return;
    }
    for (int i = 0; i < count; i++) {
      if (left.isNull(i) || right.isNull(i)) {
        flags[i] = (left.isNull(i) == right.isNull(i) ? 1 : 0) ^ flip;
      }
    }
  }
}
