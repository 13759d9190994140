package dev.dovetail.core.plan.properties;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Call;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.InList;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Not;
import dev.dovetail.core.expr.NullRejection;
import dev.dovetail.core.expr.Or;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.RecursiveUnion;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.Series;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.UnionAll;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.With;
import java.util.Set;
import java.util.stream.IntStream;

/** Proves that values are never NULL, from the tables' statistics and the conditions on the way. */
final class Nullability {
  private Nullability() {}

  static boolean isNeverNull(Plan plan, Expr expr) {
    return switch (expr) {
      case Column column -> columnIsNeverNull(plan, column);
      case Literal literal -> !literal.isNull();
      case Is _ -> true;
      case Comparison c when c.operator().isNullSafe() -> true;
      case Comparison _, And _, Or _, Not _, Arithmetic _ ->
          expr.children().stream().allMatch(child -> isNeverNull(plan, child));
      case Cast cast -> !cast.lenient() && isNeverNull(plan, cast.operand());
      case Coalesce _ -> expr.children().stream().anyMatch(child -> isNeverNull(plan, child));
      case Case choice ->
          isNeverNull(plan, choice.otherwise())
              && choice.branches().stream().allMatch(branch -> isNeverNull(plan, branch.result()));
      case InList _, Call _ -> false;
    };
  }

  private static boolean columnIsNeverNull(Plan plan, Column column) {
    return switch (plan) {
      case Scan scan ->
          scan.output().contains(column) && scan.statisticsOf(column).nullCount() == 0;
      case Values values -> {
        int index = values.output().indexOf(column);
        yield index >= 0
            && values.rows().stream().allMatch(row -> isNeverNull(values, row.get(index)));
      }
      case Filter filter ->
          NullRejection.anyIsStrict(filter.conditions(), Set.of(column))
              || columnIsNeverNull(filter.input(), column);
      case Project project -> assigned(project, column);
      case Join join -> joined(join, column);
      case Aggregate aggregate -> aggregated(aggregate, column);
      case Window window -> columnIsNeverNull(window.input(), column);
      case Sort sort -> columnIsNeverNull(sort.input(), column);
      case Limit limit -> columnIsNeverNull(limit.input(), column);
      case With with -> columnIsNeverNull(with.body(), column);
      case UnionAll union -> {
        int index = union.output().indexOf(column);
        yield index >= 0
            && IntStream.range(0, union.inputs().size())
                .allMatch(i ->
                    columnIsNeverNull(
                        union.inputs().get(i), union.inputColumns().get(i).get(index)));
      }
      case Series series ->
          column.equals(series.column()) || columnIsNeverNull(series.input(), column);
      case SharedScan _, DependentJoin _, RecursiveUnion _ -> false;
    };
  }

  private static boolean assigned(Project project, Column column) {
    for (Project.Assignment each : project.assignments()) {
      if (each.column().equals(column)) {
        // Following several operands down stacked projections could take exponential time.
        return (each.value().children().isEmpty() || !(project.input() instanceof Project))
            && isNeverNull(project.input(), each.value());
      }
    }
    return false;
  }

  private static boolean joined(Join join, Column column) {
    if (join.mark() != null && join.mark().column().equals(column)) {
      return join.mark().test().equals(Literal.TRUE);
    }
    if (!join.kind().keepsUnmatchedLeft()
        && NullRejection.anyIsStrict(join.conditions(), Set.of(column))) {
      return true;
    }
    return (join.kind() != JoinKind.FULL && columnIsNeverNull(join.left(), column))
        || (join.kind() == JoinKind.INNER && columnIsNeverNull(join.right(), column));
  }

  private static boolean aggregated(Aggregate aggregate, Column column) {
    if (aggregate.keys().contains(column)) {
      return columnIsNeverNull(aggregate.input(), column);
    }
    return aggregate.calls().stream()
        .anyMatch(call -> call.column().equals(column) && call.function().isCount());
  }
}
