package dev.dovetail.core.rewrite.projection;

import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.ExprCost;
import dev.dovetail.core.expr.NullRejection;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Moves projections above joins, for two reasons. One that stands between two joins, as a view or a
 * subquery leaves it, cuts the join graph in two. And a costly one is better computed after a join
 * that drops rows.
 */
public final class PullUpProjections {
  /**
   * In the units of {@link ExprCost}: below this, where a projection is computed hardly matters.
   */
  private static final double COSTLY = 15;

  private final PlanProperties properties;
  private final CardinalityEstimator estimator;

  private PullUpProjections(RewriteContext context) {
    properties = context.properties();
    estimator = context.estimator();
  }

  public static Plan apply(Plan plan, RewriteContext context) {
    PullUpProjections rule = new PullUpProjections(context);
    return PlanWalk.bottomUp(
        plan,
        node -> node instanceof Join join ? rule.pullAbove(join) : ProjectionMerging.merge(node));
  }

  private Plan pullAbove(Join join) {
    Map<Column, Expr> values = new HashMap<>();
    Plan bare =
        join.mapInputs(input -> {
          if (input instanceof Project project
              && mayMove(project, join)
              && paysToMove(project, join)) {
            values.putAll(Projections.values(project));
            return project.input();
          }
          return input;
        });
    return bare == join
        ? join
        : Projections.restore(
            NodeExpressions.map(bare, expr -> expr.substitute(values)), join.output(), values);
  }

  private boolean mayMove(Project project, Join join) {
    boolean onRight = project == join.right();
    if ((onRight && !join.kind().outputsRight()) || Projections.isVolatile(project)) {
      return false;
    }
    boolean padded = onRight ? join.kind().padsRight() : join.kind() == JoinKind.FULL;
    Set<Column> readByJoin = NodeExpressions.columnsRead(join);
    for (Project.Assignment each : Projections.defined(project)) {
      Expr value = each.value();
      // Above the join, coalesce(x, 0) would give a padded row 0 where it must have NULL.
      if (padded
          && (!NullRejection.yieldsNull(value, value.columns()) || properties.canFail(value))) {
        return false;
      }
      if (readByJoin.contains(each.column())
          && (ExprCost.of(value) >= COSTLY || properties.canFail(value))) {
        return false;
      }
    }
    return true;
  }

  private boolean paysToMove(Project project, Join join) {
    return Projections.cost(project) < COSTLY
        ? project.input() instanceof Join
        : estimator.rows(join) <= estimator.rows(project.input());
  }
}
