package dev.dovetail.core.rewrite.filter;

import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.List;

/**
 * Once the join order is fixed, drops the equalities that others imply. Above {@code a.k = b.k}, a
 * join on {@code a.k = c.k AND b.k = c.k} needs one hash key and not two.
 */
public final class RemoveImpliedEqualities {
  private RemoveImpliedEqualities() {}

  public static Plan apply(Plan plan, RewriteContext context) {
    ColumnClasses classes = new ColumnClasses();
    return PlanWalk.bottomUp(
        plan,
        node ->
            node instanceof Join join && join.kind() == JoinKind.INNER
                ? Conditions.change(join, conditions -> withoutImplied(conditions, classes))
                : node);
  }

  private static List<Expr> withoutImplied(List<Expr> conditions, ColumnClasses classes) {
    // Columns that were equal further down may since have been padded, so such a test must stay.
    List<Expr> withinOneInput =
        conditions.stream()
            .filter(condition ->
                ColumnClasses.Equality.of(condition) instanceof ColumnClasses.Equality equality
                    && classes.implies(equality))
            .toList();
    List<Expr> kept = new ArrayList<>();
    for (Expr condition : conditions) {
      ColumnClasses.Equality equality = ColumnClasses.Equality.of(condition);
      if (equality == null || !classes.implies(equality) || withinOneInput.contains(condition)) {
        kept.add(condition);
      }
      if (equality != null) {
        classes.add(equality);
      }
    }
    return kept;
  }
}
