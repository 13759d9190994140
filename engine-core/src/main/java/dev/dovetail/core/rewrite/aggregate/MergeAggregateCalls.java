package dev.dovetail.core.rewrite.aggregate;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Computes equal aggregate calls once. DISTINCT is dropped first where it changes nothing. */
public final class MergeAggregateCalls {
  private MergeAggregateCalls() {}

  public static Plan apply(Plan plan, RewriteContext context) {
    return PlanWalk.bottomUp(
        plan,
        node ->
            node instanceof Aggregate aggregate ? merge(aggregate, context.properties()) : node);
  }

  private static Plan merge(Aggregate aggregate, PlanProperties properties) {
    Map<List<Object>, Column> computed = new HashMap<>();
    Map<Column, Column> repeats = new HashMap<>();
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall written : aggregate.calls()) {
      AggregateCall call =
          written.distinct() && ignoresDistinct(written, aggregate, properties)
              ? new AggregateCall(
                  written.column(),
                  written.function(),
                  written.arguments(),
                  false,
                  written.filter(),
                  written.order())
              : written;
      Column earlier = computed.putIfAbsent(AggregateCalls.definition(call), call.column());
      if (earlier == null || NodeExpressions.of(call).stream().anyMatch(Expr::isVolatile)) {
        calls.add(call);
      } else {
        repeats.put(call.column(), earlier);
      }
    }
    Aggregate merged =
        calls.equals(aggregate.calls())
            ? aggregate
            : new Aggregate(aggregate.input(), aggregate.keys(), calls);
    return repeats.isEmpty() ? merged : Projections.restore(merged, aggregate.output(), repeats);
  }

  private static boolean ignoresDistinct(
      AggregateCall call, Aggregate aggregate, PlanProperties properties) {
    return AggregateCalls.ignoresRepeats(call.function())
        || (call.arguments().getFirst() instanceof Column argument
            && properties.isKey(
                aggregate.input(), Conditions.concat(aggregate.keys(), List.of(argument))));
  }
}
