package dev.dovetail.core.rewrite.subquery;

import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.List;

/**
 * Replaces each subquery by ordinary joins, so that it runs once and not once per outer row. The
 * innermost go first, and each takes the first of three ways that fits:
 *
 * <ol>
 *   <li>A subquery that reads no outer column is already an ordinary join.
 *   <li>{@link ConditionLifting} moves the conditions that read outer columns up into the join.
 *   <li>{@link DomainJoin} handles every other case, at the price of one more join.
 * </ol>
 *
 * <p>The method is that of Neumann and Kemper, "Unnesting Arbitrary Queries" (BTW 2015). The second
 * way gives the plans that they reach by substituting equal columns for the domain.
 */
public final class Decorrelate {
  private final RewriteContext context;
  private final PlanProperties properties;

  private Decorrelate(RewriteContext context) {
    this.context = context;
    this.properties = context.properties();
  }

  public static Plan apply(Plan plan, RewriteContext context) {
    Decorrelate rule = new Decorrelate(context);
    return PlanWalk.bottomUp(
        plan,
        node -> node instanceof DependentJoin dependent ? rule.unnest(dependent.join()) : node);
  }

  private Plan unnest(Join written) {
    context.cancellation().check();
    boolean asksOnlyForARow =
        written.mark() != null
            && written.mark().test().equals(Literal.TRUE)
            && written.conditions().isEmpty();
    Join join =
        asksOnlyForARow ? withRight(written, whatDecidesExistence(written.right())) : written;
    Correlation correlation = new Correlation(join);
    if (!correlation.reaches(join.right())) {
      return asksOnlyForARow ? withRight(join, new Limit(join.right(), 1, 0)) : join;
    }
    boolean alwaysMatches =
        join.kind() == JoinKind.INNER || (join.kind().padsRight() && join.conditions().isEmpty());
    if (alwaysMatches && properties.hasExactlyOneRow(join.right())) {
      return Filter.of(attachOneRow(join.left(), join.right(), correlation), join.conditions());
    }
    if (join.kind() == JoinKind.SINGLE && properties.isKey(join.right(), List.of())) {
      // A LIMIT 1 is about to become a row number, in which the proof of one match would be lost.
      join = new Join(JoinKind.LEFT, join.left(), join.right(), join.conditions());
    }
    ConditionLifting.Lifted lifted =
        new ConditionLifting(correlation, properties, context.ids()).lift(join.right());
    List<Expr> guards = DomainJoin.guardsOf(join);
    // A lifted equality becomes a hash key, which is computed whatever the guards say.
    if (lifted == null || (!guards.isEmpty() && properties.anyCanFail(lifted.conditions()))) {
      return DomainJoin.unnest(join, context);
    }
    List<Expr> others = join.conditions().subList(guards.size(), join.conditions().size());
    return withRight(join, lifted.plan())
        .withConditions(Conditions.concat(Conditions.concat(guards, lifted.conditions()), others));
  }

  /**
   * A subquery with exactly one row only adds columns. Its projections are computed above the join,
   * after an aggregate that found no rows has been given its value for none.
   */
  private Plan attachOneRow(Plan left, Plan right, Correlation correlation) {
    if (right instanceof Project project) {
      return Project.extend(
          attachOneRow(left, project.input(), correlation), Projections.defined(project));
    }
    if (right instanceof Values && right.output().isEmpty()) {
      return left;
    }
    Join join = new Join(JoinKind.INNER, left, right, List.of());
    if (!correlation.reaches(right)) {
      return join;
    }
    if (right instanceof Aggregate aggregate) {
      ConditionLifting.Lifted grouped =
          new ConditionLifting(correlation, properties, context.ids()).liftAsGroups(aggregate);
      if (grouped != null && grouped.plan() instanceof Aggregate groups) {
        return PerBinding.aggregate(left, groups, grouped.conditions(), context.ids());
      }
    }
    return DomainJoin.unnest(join, context);
  }

  /** Strips the nodes that have a row exactly when their input has one. */
  private static Plan whatDecidesExistence(Plan plan) {
    boolean transparent =
        switch (plan) {
          case Project _, Sort _, Window _ -> true;
          case Limit limit -> limit.count() > 0 && limit.offset() == 0;
          case Aggregate aggregate -> !aggregate.keys().isEmpty();
          default -> false;
        };
    return transparent ? whatDecidesExistence(plan.inputs().getFirst()) : plan;
  }

  private static Join withRight(Join join, Plan right) {
    return join.withInputs(List.of(join.left(), right));
  }
}
