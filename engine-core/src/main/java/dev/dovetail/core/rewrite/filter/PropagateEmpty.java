package dev.dovetail.core.rewrite.filter;

import dev.dovetail.core.expr.Column;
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
import dev.dovetail.core.plan.RecursiveUnion;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.Series;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.UnionAll;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.List;

/** Removes the parts of a plan that a FALSE condition or LIMIT 0 leaves without rows. */
public final class PropagateEmpty {
  private PropagateEmpty() {}

  public static Plan apply(Plan plan, RewriteContext context) {
    return PlanWalk.bottomUp(plan, PropagateEmpty::rewrite);
  }

  private static Plan rewrite(Plan node) {
    return switch (node) {
      case Filter filter ->
          emptyIf(isEmpty(filter.input()) || filter.conditions().contains(Literal.FALSE), node);
      case Limit limit -> emptyIf(isEmpty(limit.input()) || limit.count() == 0, node);
      case Aggregate aggregate ->
          emptyIf(isEmpty(aggregate.input()) && !aggregate.keys().isEmpty(), node);
      case RecursiveUnion recursion -> emptyIf(isEmpty(recursion.base()), node);
      case Project _, Sort _, Window _, With _, Series _ ->
          emptyIf(isEmpty(node.inputs().getLast()), node);
      case Join join -> join(join);
      case UnionAll union -> union(union);
      case Scan _, Values _, SharedScan _, DependentJoin _ -> node;
    };
  }

  private static Plan join(Join join) {
    if (isEmpty(join.left())) {
      return join.kind() == JoinKind.FULL
          ? Projections.padWithNulls(join.right(), join.left().output())
          : Values.empty(join.output());
    }
    if (!isEmpty(join.right())
        && (join.kind() == JoinKind.FULL || !join.conditions().contains(Literal.FALSE))) {
      return join;
    }
    return switch (join.kind()) {
      case INNER, SEMI -> Values.empty(join.output());
      case ANTI -> join.left();
      case LEFT, SINGLE, FULL -> Projections.padWithNulls(join.left(), join.right().output());
      case MARK ->
          Project.extend(
              join.left(), List.of(new Project.Assignment(join.output().getLast(), Literal.FALSE)));
    };
  }

  private static Plan union(UnionAll union) {
    List<Plan> inputs = new ArrayList<>();
    List<List<Column>> inputColumns = new ArrayList<>();
    for (int i = 0; i < union.inputs().size(); i++) {
      if (!isEmpty(union.inputs().get(i))) {
        inputs.add(union.inputs().get(i));
        inputColumns.add(union.inputColumns().get(i));
      }
    }
    if (inputs.size() == union.inputs().size()) {
      return union;
    }
    return switch (inputs.size()) {
      case 0 -> Values.empty(union.output());
      case 1 ->
          Projections.restore(
              inputs.getFirst(),
              union.output(),
              Projections.pair(union.output(), inputColumns.getFirst()));
      default -> new UnionAll(inputs, union.output(), inputColumns);
    };
  }

  private static Plan emptyIf(boolean empty, Plan node) {
    return empty ? Values.empty(node.output()) : node;
  }

  private static boolean isEmpty(Plan plan) {
    return plan instanceof Values values && values.rows().isEmpty();
  }
}
