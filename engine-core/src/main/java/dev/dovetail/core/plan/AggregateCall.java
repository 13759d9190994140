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

  /** See {@link AggregateFunction#combiner}. */
  public @Nullable AggregateFunction combiner() {
    return distinct ? null : function.combiner(column.type());
  }
}
