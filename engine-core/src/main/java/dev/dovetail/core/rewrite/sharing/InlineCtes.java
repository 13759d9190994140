package dev.dovetail.core.rewrite.sharing;

import dev.dovetail.core.expr.ExprCost;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanCopier;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.UnionAll;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Puts a shared definition in the place of its readers if there is only one, or if computing it
 * again is cheaper than storing it. Filters and joins can then reach into it.
 */
public final class InlineCtes {
  /** In the units of {@link ExprCost}. */
  private static final double CHEAP = 60;

  private static final double COST_OF_A_NODE = 5;
  private static final double MANY_ROWS_PER_ROW_READ = 3;

  private final RewriteContext context;
  private final Map<Integer, Integer> readers = new HashMap<>();
  private final Map<Integer, Plan> inlined = new HashMap<>();

  private InlineCtes(RewriteContext context) {
    this.context = context;
  }

  public static Plan apply(Plan plan, RewriteContext context) {
    InlineCtes rule = new InlineCtes(context);
    PlanWalk.forEach(
        plan,
        node -> {
          if (node instanceof SharedScan scan) {
            rule.readers.merge(scan.id(), 1, Integer::sum);
          }
        });
    return rule.rewrite(plan);
  }

  private Plan rewrite(Plan plan) {
    if (plan instanceof With with) {
      Plan definition = rewrite(with.definition());
      if (readers.getOrDefault(with.id(), 0) <= 1
          || costOfRepeating(definition) <= CHEAP
          || multipliesRows(definition)) {
        inlined.put(with.id(), definition);
        return rewrite(with.body());
      }
      return with.mapInputs(input -> input == with.definition() ? definition : rewrite(input));
    }
    if (plan instanceof SharedScan scan && inlined.containsKey(scan.id())) {
      context.cancellation().check();
      PlanCopier copier = new PlanCopier(context.ids());
      Plan definition = inlined.get(scan.id());
      Plan own = readers.getOrDefault(scan.id(), 0) == 1 ? definition : copier.copy(definition);
      return Projections.restore(
          own,
          scan.output(),
          Projections.pair(scan.output(), NodeExpressions.mapAll(scan.sources(), copier::copyOf)));
    }
    return plan.mapInputs(this::rewrite);
  }

  /**
   * Whether the plan is a cheap join that returns far more rows than it reads, all to be stored.
   */
  private boolean multipliesRows(Plan definition) {
    List<Plan> nodes = new ArrayList<>();
    PlanWalk.forEach(definition, nodes::add);
    double rowsRead = 0;
    double cost = 0;
    for (Plan node : nodes) {
      if (!(node instanceof Scan
              || node instanceof Filter
              || node instanceof Project
              || node instanceof Join)
          || Projections.isVolatile(node)) {
        return false;
      }
      rowsRead += node instanceof Scan scan ? scan.table().rowCount() : 0;
      cost += COST_OF_A_NODE + NodeExpressions.of(node).stream().mapToDouble(ExprCost::of).sum();
    }
    return cost <= CHEAP
        && context.estimator().rows(definition) > MANY_ROWS_PER_ROW_READ * rowsRead;
  }

  /** Infinite unless the plan streams from its scans and gives the same rows every time. */
  private static double costOfRepeating(Plan plan) {
    boolean streams =
        switch (plan) {
          case Scan _, SharedScan _, Filter _, Project _, UnionAll _ -> true;
          case Values values -> values.rows().size() <= CHEAP;
          default -> false;
        };
    if (!streams || Projections.isVolatile(plan)) {
      return Double.POSITIVE_INFINITY;
    }
    return COST_OF_A_NODE
        + NodeExpressions.of(plan).stream().mapToDouble(ExprCost::of).sum()
        + plan.inputs().stream().mapToDouble(InlineCtes::costOfRepeating).sum();
  }
}
