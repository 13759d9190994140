package dev.dovetail.core.rewrite.aggregate;

import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Facts about aggregate calls that several rules use. */
public final class AggregateCalls {
  private AggregateCalls() {}

  /** Equal for two calls that compute the same thing. */
  public static List<Object> definition(AggregateCall call) {
    return List.of(call.function(), call.arguments(), call.distinct(), call.filter(), call.order());
  }

  /** Whether seeing a value twice is the same as seeing it once. */
  static boolean ignoresRepeats(AggregateFunction function) {
    return function.has(AggregateFunction.Property.PICKS);
  }

  /** The call's value for a group of one row; null if no expression gives it. */
  static @Nullable Expr ofOneRow(AggregateCall call) {
    if (!call.filter().equals(Literal.TRUE)) {
      return null;
    }
    AggregateFunction function = call.function();
    if (function == AggregateFunction.COUNT_ROWS) {
      return Literal.bigint(1);
    }
    Expr argument = call.arguments().getFirst();
    if (function == AggregateFunction.COUNT) {
      return new Case(
          List.of(new Case.When(new Is(argument, Is.Test.NULL), Literal.bigint(0))),
          Literal.bigint(1));
    }
    if (function.has(AggregateFunction.Property.ADDS)) {
      Expr term = Cast.to(argument, call.column().type());
      // A sum starts at 0, so the sum of -0 alone is 0.
      return !term.type().isFloating()
          ? term
          : new Arithmetic(
              Arithmetic.Operator.ADD, term, new Literal(SqlType.DOUBLE, 0.0), SqlType.DOUBLE);
    }
    return function.has(AggregateFunction.Property.PICKS) && call.arguments().size() == 1
        ? argument
        : null;
  }
}
