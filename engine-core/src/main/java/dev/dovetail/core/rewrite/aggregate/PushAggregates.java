package dev.dovetail.core.rewrite.aggregate;

import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.EqualValues;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.NullRejection;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates one input of a join before joining it, when that shrinks it much. To count each
 * customer's orders, count the orders by customer number first, and join one row for each customer.
 *
 * <p>The input is grouped by all its columns that the join or the final grouping reads, so the rows
 * of a group would have had the same partners and the same final group. A second aggregate combines
 * the partial results, unless keys prove that each final group has only one. This is the "eager
 * aggregation" of Yan and Larson (VLDB 1995).
 */
public final class PushAggregates {
  private static final double LEAST_ROWS_PER_GROUP = 6;

  /** A join that drops more than this would have been the better first step. */
  private static final double LEAST_SURVIVING_SHARE = 0.5;

  private final IdAllocator ids;
  private final CardinalityEstimator estimator;
  private final PlanProperties properties;

  private PushAggregates(RewriteContext context) {
    ids = context.ids();
    estimator = context.estimator();
    properties = context.properties();
  }

  public static Plan apply(Plan plan, RewriteContext context) {
    PushAggregates rule = new PushAggregates(context);
    return PlanWalk.bottomUp(
        plan, node -> node instanceof Aggregate aggregate ? rule.rewrite(aggregate) : node);
  }

  private Plan rewrite(Aggregate aggregate) {
    if (!(aggregate.input() instanceof Join join)
        || (join.kind() != JoinKind.INNER && join.kind() != JoinKind.LEFT)
        || Projections.isVolatile(join)) {
      return aggregate;
    }
    for (Plan input : join.inputs()) {
      Set<Column> columns = new HashSet<>(input.output());
      boolean padded = input == join.right() && join.kind() == JoinKind.LEFT;
      Set<Column> keys =
          NodeExpressions.columnsOf(Conditions.concat(join.conditions(), aggregate.keys()));
      keys.retainAll(columns);
      if (!keys.isEmpty()
          && keys.stream().allMatch(EqualValues::areIdentical)
          && aggregate.calls().stream()
              .allMatch(call -> canSplit(call, columns, padded) || staysAbove(call, columns))
          && pays(aggregate, join, new Aggregate(input, List.copyOf(keys), List.of()))) {
        return split(aggregate, join, input, List.copyOf(keys));
      }
    }
    return aggregate;
  }

  private boolean canSplit(AggregateCall call, Set<Column> columns, boolean padded) {
    return call.combiner() != null
        && NodeExpressions.of(call).stream().allMatch(each -> Conditions.readsOnly(each, columns))
        && properties.isMovable(call)
        // A padded row has no partial result, so it must be known what it would have contributed.
        && (!padded
            || (call.filter().equals(Literal.TRUE)
                && call.arguments().stream()
                    .allMatch(each -> NullRejection.yieldsNull(each, columns))));
  }

  /** A call on the other input sees each of its rows fewer times than before. */
  private static boolean staysAbove(AggregateCall call, Set<Column> columns) {
    return AggregateCalls.ignoresRepeats(call.function())
        && NodeExpressions.of(call).stream()
            .noneMatch(each -> Conditions.readsAny(each, columns) || each.isVolatile());
  }

  /**
   * The early groups must be few beside the input, and not many beside the final groups: a probe
   * followed by a small grouping is cheaper than a large grouping.
   */
  private boolean pays(Aggregate aggregate, Join join, Aggregate early) {
    double rows = estimator.rows(early.input());
    double joined = estimator.rows(join);
    if (joined < LEAST_SURVIVING_SHARE * rows) {
      return false;
    }
    double groups = estimator.rows(early);
    return groups * LEAST_ROWS_PER_GROUP <= rows
        && (groups <= LEAST_ROWS_PER_GROUP * estimator.rows(aggregate)
            || groups * LEAST_ROWS_PER_GROUP * LEAST_ROWS_PER_GROUP <= joined);
  }

  private Plan split(Aggregate aggregate, Join join, Plan input, List<Column> keys) {
    Set<Column> columns = new HashSet<>(input.output());
    boolean padded = input == join.right() && join.kind() == JoinKind.LEFT;
    List<AggregateCall> early = new ArrayList<>();
    Map<Column, Expr> partials = new HashMap<>();
    for (AggregateCall call : aggregate.calls()) {
      if (!staysAbove(call, columns)) {
        Column partial =
            call.partial() == call.function()
                ? ids.copyOf(call.column())
                : ids.newColumn(
                    call.column().name(), call.partial().resultType(call.column().type()));
        early.add(
            new AggregateCall(
                partial, call.partial(), call.arguments(), false, call.filter(), call.order()));
        Literal ofPaddedRow = Literal.bigint(call.arguments().isEmpty() ? 1 : 0);
        partials.put(
            call.column(),
            padded && call.function().isCount()
                ? new Coalesce(List.of(partial, ofPaddedRow))
                : partial);
      }
    }
    Plan joined = join.mapInputs(each -> each == input ? new Aggregate(input, keys, early) : each);
    Plan direct = withoutSecondAggregate(aggregate, joined, partials);
    return direct != null ? direct : combine(aggregate, joined, partials);
  }

  private @Nullable Plan withoutSecondAggregate(
      Aggregate aggregate, Plan joined, Map<Column, Expr> partials) {
    Map<Column, Expr> values = new HashMap<>();
    for (AggregateCall call : aggregate.calls()) {
      Expr value =
          partials.containsKey(call.column())
              ? partials.get(call.column())
              : AggregateCalls.ofOneRow(call);
      if (value == null || call.partial() != call.function()) {
        return null;
      }
      values.put(call.column(), value);
    }
    return !aggregate.keys().isEmpty() && properties.isKey(joined, aggregate.keys())
        ? Projections.restore(joined, aggregate.output(), values)
        : null;
  }

  private Plan combine(Aggregate aggregate, Plan joined, Map<Column, Expr> partials) {
    SecondAggregate second = new SecondAggregate(aggregate, ids);
    for (AggregateCall call : aggregate.calls()) {
      Expr partial = partials.get(call.column());
      if (partial == null) {
        second.keep(call);
      } else {
        second.combine(call, partial, Literal.TRUE);
      }
    }
    return second.over(joined);
  }
}
