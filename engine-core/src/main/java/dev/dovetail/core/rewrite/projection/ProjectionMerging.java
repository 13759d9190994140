package dev.dovetail.core.rewrite.projection;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.ExprCost;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.rewrite.Projections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes one projection of two, unless that would compute something twice. */
final class ProjectionMerging {
  /** Keeps a long chain of projections from becoming one expression too deep to walk. */
  private static final double COSTLIEST_INLINED = 200;

  private ProjectionMerging() {}

  static Plan merge(Plan node) {
    if (!(node instanceof Project upper && upper.input() instanceof Project lower)) {
      return node;
    }
    Map<Column, Expr> values = Projections.values(lower);
    Set<Column> read = new HashSet<>();
    for (Project.Assignment each : upper.assignments()) {
      // contains() visits the mentions of each column until it meets a second one.
      boolean repeats =
          each.value()
              .contains(part ->
                  part instanceof Column column
                      && isComputed(values.get(column))
                      && !read.add(column));
      if (repeats) {
        return node;
      }
    }
    if (values.values().stream()
        .anyMatch(value -> value.isVolatile() || ExprCost.of(value) > COSTLIEST_INLINED)) {
      return node;
    }
    return NodeExpressions.map(
        new Project(lower.input(), upper.assignments()), value -> value.substitute(values));
  }

  private static boolean isComputed(@Nullable Expr value) {
    return value != null && !value.children().isEmpty();
  }
}
