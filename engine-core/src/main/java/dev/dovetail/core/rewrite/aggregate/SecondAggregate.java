package dev.dovetail.core.rewrite.aggregate;

import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.rewrite.Projections;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Builds the second step of an aggregate that has been split, which combines partial results. */
final class SecondAggregate {
  private final Aggregate original;
  private final IdAllocator ids;
  private final List<AggregateCall> calls = new ArrayList<>();
  private final Map<Column, Expr> values = new HashMap<>();

  SecondAggregate(Aggregate original, IdAllocator ids) {
    this.original = original;
    this.ids = ids;
  }

  /** Computes a call here as it is. */
  void keep(AggregateCall call) {
    calls.add(call);
  }

  /** Computes a call from its partial results, in the rows that pass the filter. */
  void combine(AggregateCall call, Expr partial, Expr filter) {
    AggregateFunction function = Objects.requireNonNull(call.combiner());
    Column total = ids.newColumn(call.column().name(), function.resultType(partial.type()));
    calls.add(new AggregateCall(total, function, List.of(partial), false, filter, List.of()));
    Expr value = Cast.to(total, call.column().type());
    values.put(
        call.column(),
        call.function().isCount() ? new Coalesce(List.of(value, Literal.bigint(0))) : value);
  }

  /** A plan with the original's columns. */
  Plan over(Plan input) {
    return Projections.restore(
        new Aggregate(input, original.keys(), calls), original.output(), values);
  }
}
