package dev.dovetail.core.rewrite.filter;

import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.ExprCost;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.List;

/**
 * Moves a very costly condition, such as a slow user function, back above the joins that drop more
 * rows than they make. Probing a hash table is then the cheaper test, and goes first.
 */
public final class DeferCostlyFilters {
  /** In the units of {@link ExprCost}; several times the cost of a probe. */
  private static final double COSTLY = 100;

  private static final double SURVIVING_SHARE = 0.5;

  private DeferCostlyFilters() {}

  public static Plan apply(Plan plan, RewriteContext context) {
    CardinalityEstimator estimator = context.estimator();
    PlanProperties properties = context.properties();
    return PlanWalk.bottomUp(
        plan, node -> node instanceof Join join ? defer(join, estimator, properties) : node);
  }

  private static Plan defer(Join join, CardinalityEstimator estimator, PlanProperties properties) {
    if (join.kind() != JoinKind.INNER && join.kind() != JoinKind.SEMI) {
      return join;
    }
    List<Expr> deferred = new ArrayList<>();
    Plan bare =
        join.mapInputs(input -> {
          if (!(input instanceof Filter filter)
              || (input == join.right() && join.kind() == JoinKind.SEMI)) {
            return input;
          }
          List<Expr> costly =
              filter.conditions().stream().filter(each -> ExprCost.of(each) >= COSTLY).toList();
          List<Expr> cheap =
              filter.conditions().stream().filter(each -> ExprCost.of(each) < COSTLY).toList();
          if (costly.isEmpty()
              || Projections.isVolatile(filter)
              || properties.anyCanFail(Conditions.concat(cheap, join.conditions()))
              || estimator.rows(join) > SURVIVING_SHARE * estimator.rows(filter)) {
            return input;
          }
          deferred.addAll(costly);
          return Filter.of(filter.input(), cheap);
        });
    return Filter.of(bare, deferred);
  }
}
