package dev.dovetail.core.rewrite.aggregate;

import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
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
    return switch (function) {
      case MIN, MAX, ANY_VALUE, BOOL_AND, BOOL_OR -> true;
      default -> false;
    };
  }

  /** The call's value for a group of one row; null if no expression gives it. */
  static @Nullable Expr ofOneRow(AggregateCall call) {
    if (!call.filter().equals(Literal.TRUE)) {
      return null;
    }
    return switch (call.function()) {
      case COUNT_ROWS -> Literal.bigint(1);
      case COUNT ->
          new Case(
              List.of(
                  new Case.When(
                      new Is(call.arguments().getFirst(), Is.Test.NULL), Literal.bigint(0))),
              Literal.bigint(1));
      case SUM, MIN, MAX, ANY_VALUE, BOOL_AND, BOOL_OR ->
          Cast.to(call.arguments().getFirst(), call.column().type());
      default -> null;
    };
  }
}
