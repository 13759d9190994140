package dev.dovetail.core.rewrite.subquery;

import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.List;

/**
 * Drops a scalar subquery's check for a second row where keys prove that there is none. The join is
 * then a left join, or an inner join if its one row always matches, and free to be reordered.
 */
public final class SimplifySingleJoins {
  private SimplifySingleJoins() {}

  public static Plan apply(Plan plan, RewriteContext context) {
    return PlanWalk.bottomUp(
        plan,
        node ->
            node instanceof Join join && join.kind() == JoinKind.SINGLE
                ? simplify(join, context.properties())
                : node);
  }

  private static Plan simplify(Join join, PlanProperties properties) {
    if (join.conditions().isEmpty() && properties.hasExactlyOneRow(join.right())) {
      return new Join(JoinKind.INNER, join.left(), join.right(), List.of());
    }
    return properties.matchesAtMostOne(join)
        ? new Join(JoinKind.LEFT, join.left(), join.right(), join.conditions())
        : join;
  }
}
