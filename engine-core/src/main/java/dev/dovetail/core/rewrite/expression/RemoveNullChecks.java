package dev.dovetail.core.rewrite.expression;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.List;

/**
 * Drops the care for NULLs where there are none. Above all, NOT IN over such columns becomes a
 * plain anti join, and IS NOT DISTINCT FROM a plain equality.
 */
public final class RemoveNullChecks {
  private final PlanProperties properties;

  private RemoveNullChecks(PlanProperties properties) {
    this.properties = properties;
  }

  public static Plan apply(Plan plan, RewriteContext context) {
    return PlanWalk.bottomUp(plan, new RemoveNullChecks(context.properties())::rewrite);
  }

  private Plan rewrite(Plan node) {
    return switch (node) {
      case Filter filter ->
          Conditions.change(node, conditions -> simplify(conditions, filter.input()));
      // A join's conditions see the pairs of rows, before any padding.
      case Join join ->
          Conditions.change(
              node,
              conditions ->
                  simplify(
                      conditions, new Join(JoinKind.INNER, join.left(), join.right(), List.of())));
      case Aggregate aggregate -> {
        List<AggregateCall> calls =
            NodeExpressions.mapAll(aggregate.calls(), call -> simplify(call, aggregate.input()));
        yield calls == aggregate.calls()
            ? node
            : new Aggregate(aggregate.input(), aggregate.keys(), calls);
      }
      default -> node;
    };
  }

  private List<Expr> simplify(List<Expr> conditions, Plan input) {
    List<Expr> simplified = new ArrayList<>();
    for (Expr condition : conditions) {
      switch (condition) {
        case Is is
            when is.test() == Is.Test.NOT_FALSE && properties.isNeverNull(input, is.operand()) ->
            simplified.add(is.operand());
        case Is is when is.test() == Is.Test.NOT_NULL && isPresentColumn(is.operand(), input) -> {}
        case Comparison c
            when c.operator() == Comparison.Operator.NOT_DISTINCT
                && (properties.isNeverNull(input, c.left())
                    || properties.isNeverNull(input, c.right())) ->
            simplified.add(Comparison.equal(c.left(), c.right()));
        default -> simplified.add(condition);
      }
    }
    return simplified;
  }

  private AggregateCall simplify(AggregateCall call, Plan input) {
    boolean countsAll =
        call.function() == AggregateFunction.COUNT
            && !call.distinct()
            && isPresentColumn(call.arguments().getFirst(), input);
    return countsAll
        ? new AggregateCall(
            call.column(), AggregateFunction.COUNT_ROWS, List.of(), false, call.filter(), List.of())
        : call;
  }

  private boolean isPresentColumn(Expr expr, Plan input) {
    return expr instanceof Column && properties.isNeverNull(input, expr);
  }
}
