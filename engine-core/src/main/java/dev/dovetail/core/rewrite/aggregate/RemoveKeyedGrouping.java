package dev.dovetail.core.rewrite.aggregate;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.HashMap;
import java.util.Map;

/** Removes a DISTINCT or GROUP BY whose columns are a key of its input: each group has one row. */
public final class RemoveKeyedGrouping {
  private RemoveKeyedGrouping() {}

  public static Plan apply(Plan plan, RewriteContext context) {
    return PlanWalk.bottomUp(
        plan,
        node ->
            node instanceof Aggregate aggregate ? remove(aggregate, context.properties()) : node);
  }

  private static Plan remove(Aggregate aggregate, PlanProperties properties) {
    if (aggregate.keys().isEmpty()) {
      return aggregate;
    }
    Map<Column, Expr> values = new HashMap<>();
    for (AggregateCall call : aggregate.calls()) {
      Expr value = AggregateCalls.ofOneRow(call);
      if (value == null) {
        return aggregate;
      }
      values.put(call.column(), value);
    }
    return properties.isKey(aggregate.input(), aggregate.keys())
        ? Projections.restore(aggregate.input(), aggregate.output(), values)
        : aggregate;
  }
}
