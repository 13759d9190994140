package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Defines {@code column} as an aggregate of the rows that pass {@code filter}, which is TRUE if
 * there is no FILTER clause. Only a function that is ORDERED has an order.
 */
public record AggregateCall(
    Column column,
    AggregateFunction function,
    List<Expr> arguments,
    boolean distinct,
    Expr filter,
    List<SortKey> order) {
  public AggregateCall {
    arguments = List.copyOf(arguments);
    order = List.copyOf(order);
  }

  public AggregateCall(Column column, AggregateFunction function, List<Expr> arguments) {
    this(column, function, arguments, false, Literal.TRUE, List.of());
  }

  /**
   * Arguments that have the effect of a FILTER: they are NULL where it is not TRUE, and are not
   * evaluated there.
   */
  public static List<Expr> filtered(List<Expr> arguments, Expr filter) {
    List<Expr> guarded = new ArrayList<>();
    for (Expr argument : arguments) {
      boolean needsGuard =
          guarded.isEmpty() || !(argument instanceof Literal || argument instanceof Column);
      guarded.add(
          needsGuard
              ? new Case(List.of(new Case.When(filter, argument)), Literal.nullOf(argument.type()))
              : argument);
    }
    return guarded;
  }

  /** The aggregate to compute over each part of the rows, if the call has a {@link #combiner}. */
  public AggregateFunction partial() {
    boolean adds = function == AggregateFunction.SUM || function == AggregateFunction.AVG;
    return adds && arguments.getFirst().type().isFloating()
        ? AggregateFunction.PARTIAL_SUM
        : function;
  }

  /**
   * The aggregate that makes the call's result from the {@link #partial} ones; null if none can.
   */
  public @Nullable AggregateFunction combiner() {
    if (distinct) {
      return null;
    }
    if (partial() != function) {
      return function == AggregateFunction.SUM
          ? AggregateFunction.SUM_OF_PARTIALS
          : AggregateFunction.AVG_OF_PARTIALS;
    }
    if (function == AggregateFunction.COUNT
        || function == AggregateFunction.COUNT_ROWS
        || function.has(AggregateFunction.Property.ADDS)) {
      return AggregateFunction.SUM;
    }
    boolean picks = function.has(AggregateFunction.Property.PICKS) && arguments.size() == 1;
    return picks || function == AggregateFunction.PARTIAL_SUM ? function : null;
  }
}
