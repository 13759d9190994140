package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import java.util.List;

/**
 * Defines {@code column} as an aggregate of the rows that pass {@code filter}, which is TRUE if
 * there is no FILTER clause. Only STRING_AGG has an order.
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
}
