package dev.dovetail.core.rewrite.subquery;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Not;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns a mark join into a semi or anti join when a filter keeps only one value of its mark.
 *
 * <p>{@code x NOT IN (SELECT y)} needs the mark to be FALSE, not merely not TRUE, so its anti join
 * counts an unknown comparison as a match: {@code (x = y) IS NOT FALSE}.
 */
public final class ConvertMarkJoins {
  private ConvertMarkJoins() {}

  public static Plan apply(Plan plan, RewriteContext context) {
    return PlanWalk.bottomUp(plan, ConvertMarkJoins::convert);
  }

  private static Plan convert(Plan node) {
    if (!(node instanceof Filter filter
        && filter.input() instanceof Join join
        && join.mark() != null)) {
      return node;
    }
    Column mark = join.mark().column();
    List<Expr> others = new ArrayList<>(filter.conditions());
    boolean semi = others.remove(mark);
    if (!semi && !others.remove(new Not(mark))) {
      return node;
    }
    List<Expr> conditions = new ArrayList<>(join.conditions());
    for (Expr term : And.termsOf(join.mark().test())) {
      conditions.add(semi ? term : new Is(term, Is.Test.NOT_FALSE));
    }
    Join converted =
        new Join(semi ? JoinKind.SEMI : JoinKind.ANTI, join.left(), join.right(), conditions);
    return Filter.of(
        Project.extend(converted, List.of(new Project.Assignment(mark, Literal.of(semi)))), others);
  }
}
