package dev.dovetail.exec.eval;

import dev.dovetail.core.expr.Is;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.kernel.Flags;
import dev.dovetail.exec.kernel.LongArithmetic;
import dev.dovetail.exec.vector.ColumnShape;
import java.util.Arrays;
import java.util.List;

/** Compiles NOT and the IS tests. */
final class TruthTests {
  static final ColumnShape NEVER_NULL = ColumnShape.of(SqlType.BOOLEAN).withNullable(false);

  private TruthTests() {}

  static CompiledExpr not(CompiledExpr operand) {
    return operand.map(
        SqlType.BOOLEAN, null, (values, count, out) -> LongArithmetic.xor(values, 1, count, out));
  }

  static CompiledExpr is(CompiledExpr operand, Is.Test test) {
    return switch (test) {
      case NULL -> isNull(operand, 0);
      case NOT_NULL -> isNull(operand, 1);
      case TRUE -> isKnown(operand, 0);
      case FALSE -> isKnown(operand, 1);
      case NOT_TRUE, NOT_FALSE -> not(is(operand, test.negated()));
    };
  }

  private static CompiledExpr isNull(CompiledExpr operand, long flip) {
    return test(
        operand,
        (arguments, count, out) -> {
          boolean[] nulls = arguments[0].nulls();
          if (nulls == null) {
            Arrays.fill(out.values(), 0, count, flip);
          } else {
            Flags.of(nulls, flip, count, out.values());
          }
        });
  }

  private static CompiledExpr isKnown(CompiledExpr operand, long flip) {
    return test(
        operand,
        (arguments, count, out) ->
            Flags.known(arguments[0].values(), flip, arguments[0].nulls(), count, out.values()));
  }

  private static CompiledExpr test(CompiledExpr operand, Kernel kernel) {
    return CompiledExpr.nullAware(NEVER_NULL, true, List.of(operand), _ -> kernel);
  }
}
