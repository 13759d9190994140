package dev.dovetail.core.rewrite.subquery;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Attaches an uncorrelated scalar subquery to the table that it is compared with. Its join checks
 * for a second row and so is never reordered; left on top, it would keep {@code month = (SELECT
 * ...)} from filtering the calendar until all other joins were done.
 */
public final class SinkScalarSubqueries {
  private SinkScalarSubqueries() {}

  public static Plan apply(Plan plan, RewriteContext context) {
    return PlanWalk.bottomUp(
        plan,
        node ->
            node instanceof Filter filter
                ? filter.mapInputs(input -> sink(input, filter.conditions()))
                : node);
  }

  private static Plan sink(Plan plan, List<Expr> conditions) {
    if (!(plan instanceof Join join)
        || join.kind() != JoinKind.SINGLE
        || !join.conditions().isEmpty()) {
      return plan;
    }
    List<Column> value = join.right().output();
    Set<Column> comparedWith =
        NodeExpressions.columnsOf(
            conditions.stream()
                .filter(condition -> Conditions.readsAny(condition, value))
                .toList());
    value.forEach(comparedWith::remove);
    Plan left = sink(join.left(), conditions);
    return comparedWith.isEmpty() || lowerHome(left, comparedWith) == null
        ? join.mapInputs(input -> input == join.left() ? left : input)
        : attach(left, join.right(), comparedWith);
  }

  private static Plan attach(Plan plan, Plan subquery, Set<Column> comparedWith) {
    Plan home = lowerHome(plan, comparedWith);
    return home == null
        ? new Join(JoinKind.SINGLE, plan, subquery, List.of())
        : plan.mapInputs(input -> input == home ? attach(input, subquery, comparedWith) : input);
  }

  /** The input that has all the columns and is never padded, if there is a join to get beneath. */
  private static @Nullable Plan lowerHome(Plan plan, Set<Column> columns) {
    List<Plan> inputs =
        switch (plan) {
          case Join join when join.kind() == JoinKind.INNER -> join.inputs();
          // Beneath a join that only filters one table, nothing is gained and a guard is lost.
          case Join join when join.kind() != JoinKind.FULL && holdsInnerJoin(join.left()) ->
              List.of(join.left());
          case Filter filter
              when filter.input() instanceof Join join && !testsSubqueryAlone(filter, join) ->
              filter.inputs();
          default -> List.of();
        };
    return inputs.stream()
        .filter(input -> input.output().containsAll(columns))
        .findFirst()
        .orElse(null);
  }

  /** Such a test, as in {@code (SELECT count(*) FROM u) = 1}, is likely to be a guard. */
  private static boolean testsSubqueryAlone(Filter filter, Join join) {
    List<Column> left = join.left().output();
    return join.conditions().isEmpty()
        && filter.conditions().stream().anyMatch(each -> !Conditions.readsAny(each, left));
  }

  private static boolean holdsInnerJoin(Plan plan) {
    return switch (plan) {
      case Join join -> join.kind() == JoinKind.INNER || holdsInnerJoin(join.left());
      case Filter filter -> holdsInnerJoin(filter.input());
      default -> false;
    };
  }
}
