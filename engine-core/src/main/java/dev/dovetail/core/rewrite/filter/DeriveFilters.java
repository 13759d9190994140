package dev.dovetail.core.rewrite.filter;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Or;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.RewriteContext;
import dev.dovetail.core.rewrite.expression.SimplifyExpressions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Adds, beside an OR over several tables, what it implies for each table alone. {@code (a.x = 1 AND
 * b.y = 2) OR (a.x = 3 AND b.y = 4)} must wait for the join, but {@code a.x IN (1, 3)} and {@code
 * b.y IN (2, 4)} can go down to the scans.
 */
public final class DeriveFilters {
  private final Plan root;
  private final PlanProperties properties;

  /** Columns of one scan share the id of its first; any other column stands alone. */
  private final Map<Column, Integer> sources = new HashMap<>();

  public DeriveFilters(Plan root, PlanProperties properties) {
    this.root = root;
    this.properties = properties;
  }

  public static Plan apply(Plan plan, RewriteContext context) {
    DeriveFilters rule = new DeriveFilters(plan, context.properties());
    return PlanWalk.bottomUp(
        plan, node -> canPassFiltersOn(node) ? Conditions.change(node, rule::withImplied) : node);
  }

  private static boolean canPassFiltersOn(Plan node) {
    return switch (node) {
      case Filter filter -> filter.input() instanceof Join || filter.input() instanceof Aggregate;
      case Join join -> join.kind() != JoinKind.FULL;
      default -> false;
    };
  }

  public List<Expr> withImplied(List<Expr> conditions) {
    List<Expr> all = new ArrayList<>(conditions);
    for (Expr condition : conditions) {
      if (condition instanceof Or or && sourcesOf(or).size() > 1) {
        for (int source : sourcesOf(or.children().getFirst())) {
          for (Expr term : And.termsOf(SimplifyExpressions.simplify(implied(or, source)))) {
            if (!all.contains(term)) {
              all.add(term);
            }
          }
        }
      }
    }
    return all;
  }

  /** A condition on one source that is TRUE wherever the given one is. */
  private Expr implied(Expr condition, int source) {
    if (condition instanceof And || condition instanceof Or) {
      List<Expr> parts = new ArrayList<>();
      for (Expr child : condition.children()) {
        parts.add(implied(child, source));
        if (condition instanceof Or && parts.getLast().equals(Literal.TRUE)) {
          return Literal.TRUE;
        }
      }
      return condition.withChildren(parts);
    }
    return sourcesOf(condition).equals(Set.of(source)) && properties.isMovable(condition)
        ? condition
        : Literal.TRUE;
  }

  private Set<Integer> sourcesOf(Expr expr) {
    if (sources.isEmpty()) {
      PlanWalk.forEach(
          root,
          node -> {
            if (node instanceof Scan scan) {
              scan.output().forEach(column -> sources.put(column, scan.output().getFirst().id()));
            }
          });
    }
    Set<Integer> found = new LinkedHashSet<>();
    expr.columns().forEach(column -> found.add(sources.getOrDefault(column, column.id())));
    return found;
  }
}
