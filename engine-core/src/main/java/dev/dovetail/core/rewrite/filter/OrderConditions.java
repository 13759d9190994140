package dev.dovetail.core.rewrite.filter;

import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.ExprCost;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Runs first the conditions that drop the most rows for the least work. One that can fail stays
 * behind all that were written before it, since any of them may be its guard.
 */
public final class OrderConditions {
  /** Longer lists are ordered by cost alone, as estimating each would take longer than it saves. */
  private static final int MOST_ESTIMATED = 12;

  private static final double ASSUMED_SELECTIVITY = 0.5;
  private static final double LEAST_DROPPED_SHARE = 0.001;

  private final CardinalityEstimator estimator;
  private final PlanProperties properties;

  private OrderConditions(RewriteContext context) {
    estimator = context.estimator();
    properties = context.properties();
  }

  public static Plan apply(Plan plan, RewriteContext context) {
    OrderConditions rule = new OrderConditions(context);
    return PlanWalk.bottomUp(
        plan,
        node ->
            Conditions.change(
                node,
                conditions -> conditions.size() < 2 ? conditions : rule.order(node, conditions)));
  }

  private List<Expr> order(Plan node, List<Expr> conditions) {
    long rivals = conditions.stream().filter(condition -> !isTestedInBulk(node, condition)).count();
    double[] costPerDroppedRow = new double[conditions.size()];
    List<Integer> ranked = new ArrayList<>();
    for (int i = 0; i < conditions.size(); i++) {
      Expr condition = conditions.get(i);
      if (!isTestedInBulk(node, condition)) {
        double selectivity =
            node instanceof Filter filter && rivals > 1 && rivals <= MOST_ESTIMATED
                ? estimator.selectivity(filter.input(), List.of(condition))
                : ASSUMED_SELECTIVITY;
        costPerDroppedRow[i] =
            ExprCost.of(condition) / Math.max(LEAST_DROPPED_SHARE, 1 - selectivity);
      }
      ranked.add(i);
    }
    // What must wait takes the worst rank before it; the sort is stable, so it stays behind.
    double worstSoFar = 0;
    for (int i = 0; i < conditions.size(); i++) {
      worstSoFar = Math.max(worstSoFar, costPerDroppedRow[i]);
      if (!properties.isMovable(conditions.get(i))) {
        costPerDroppedRow[i] = worstSoFar;
      }
    }
    ranked.sort(Comparator.comparingDouble(i -> costPerDroppedRow[i]));
    return ranked.stream().map(conditions::get).toList();
  }

  /**
   * A scan makes plain comparisons first and on all rows, so their order is not worth an estimate.
   */
  private static boolean isTestedInBulk(Plan node, Expr condition) {
    return node instanceof Filter filter
        && filter.input() instanceof Scan
        && condition instanceof Comparison c
        && c.left() instanceof Column
        && !c.left().type().isText()
        && c.right().children().isEmpty();
  }
}
