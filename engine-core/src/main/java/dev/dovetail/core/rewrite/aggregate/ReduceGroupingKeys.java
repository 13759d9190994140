package dev.dovetail.core.rewrite.aggregate;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.ColumnRenaming;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.properties.Dependencies;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Drops the grouping keys that the others determine. Grouping by a customer's number, name and
 * address makes the same groups as grouping by the number, without hashing two strings for each
 * row. The dropped keys are carried along by ANY_VALUE.
 */
public final class ReduceGroupingKeys {
  private ReduceGroupingKeys() {}

  public static Plan apply(Plan plan, RewriteContext context) {
    return PlanWalk.bottomUp(
        plan,
        node ->
            node instanceof Aggregate aggregate && aggregate.keys().size() > 1
                ? reduce(aggregate, context)
                : node);
  }

  private static Plan reduce(Aggregate aggregate, RewriteContext context) {
    Dependencies dependencies = context.properties().dependenciesOf(aggregate.input());
    List<Column> keys = new ArrayList<>(aggregate.keys());
    List<AggregateCall> calls = new ArrayList<>();
    Map<Column, Column> carried = new HashMap<>();
    for (Column key : worstFirst(aggregate.keys())) {
      List<Column> others = new ArrayList<>(keys);
      others.remove(key);
      // The last key stays even if it is constant: without keys, an empty input would give a row.
      if (!others.isEmpty() && dependencies.determines(others, key)) {
        keys = others;
        Column value = context.ids().copyOf(key);
        calls.add(new AggregateCall(key, AggregateFunction.ANY_VALUE, List.of(value)));
        carried.put(key, value);
      }
    }
    if (carried.isEmpty()) {
      return aggregate;
    }
    // The nodes above know a dropped key by its id, which the call now defines. Below, it needs
    // another.
    ColumnRenaming renaming = new ColumnRenaming(carried);
    aggregate.calls().forEach(call -> calls.add(renaming.of(call)));
    return new Aggregate(PlanWalk.bottomUp(aggregate.input(), renaming::of), keys, calls);
  }

  /**
   * Where two keys determine each other, the integer should remain, or else the one written first.
   */
  private static List<Column> worstFirst(List<Column> keys) {
    List<Column> ordered = new ArrayList<>(keys.reversed());
    ordered.sort(
        Comparator.comparingInt(key -> key.type().isText() ? 0 : key.type().isInteger() ? 2 : 1));
    return ordered;
  }
}
