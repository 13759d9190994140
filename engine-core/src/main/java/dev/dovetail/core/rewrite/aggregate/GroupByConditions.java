package dev.dovetail.core.rewrite.aggregate;

import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.EqualValues;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Risk;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.RewriteContext;
import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates a value once, where several calls aggregate it under different conditions. A pivot of
 * sales by weekday has seven calls like {@code sum(CASE WHEN day = 'Mon' THEN price END)}, and
 * would test each row seven times. Grouping by {@code day} as well needs one plain sum, and leaves
 * the seven tests to a second aggregate over few rows.
 */
public final class GroupByConditions {
  private static final int FEWEST_CALLS_SAVED = 2;
  private static final double LEAST_ROWS_PER_GROUP = 32;

  /**
   * A call as a plain one that sees only the rows where the condition holds.
   *
   * @param addsZero whether the other rows add 0, so that a sum of them alone is not NULL
   */
  private record Conditional(AggregateCall plain, Expr condition, boolean addsZero) {}

  private GroupByConditions() {}

  public static Plan apply(Plan plan, RewriteContext context) {
    return PlanWalk.bottomUp(
        plan, node -> node instanceof Aggregate aggregate ? rewrite(aggregate, context) : node);
  }

  private static Plan rewrite(Aggregate aggregate, RewriteContext context) {
    if (aggregate.calls().size() <= FEWEST_CALLS_SAVED) {
      return aggregate;
    }
    List<Conditional> calls = new ArrayList<>();
    Set<List<Object>> different = new HashSet<>();
    Set<Column> keys = new LinkedHashSet<>(aggregate.keys());
    for (AggregateCall call : aggregate.calls()) {
      Conditional conditional = asConditional(call, context.properties());
      if (conditional == null) {
        return aggregate;
      }
      calls.add(conditional);
      different.add(AggregateCalls.definition(conditional.plain()));
      conditional.condition().collectColumns(keys);
    }
    CardinalityEstimator estimator = context.estimator();
    boolean pays =
        different.size() + FEWEST_CALLS_SAVED <= calls.size()
            && !keys.isEmpty()
            && keys.stream().allMatch(EqualValues::areIdentical)
            && LEAST_ROWS_PER_GROUP * estimator.groups(aggregate.input(), List.copyOf(keys))
                <= estimator.rows(aggregate.input());
    return pays ? split(aggregate, calls, List.copyOf(keys), context.ids()) : aggregate;
  }

  private static Plan split(
      Aggregate aggregate, List<Conditional> calls, List<Column> keys, IdAllocator ids) {
    Map<List<Object>, AggregateCall> early = new LinkedHashMap<>();
    SecondAggregate second = new SecondAggregate(aggregate, ids);
    for (Conditional call : calls) {
      Column partial =
          early
              .computeIfAbsent(
                  AggregateCalls.definition(call.plain()), _ -> named(call.plain(), ids))
              .column();
      if (call.addsZero()) {
        Case.When chosen = new Case.When(call.condition(), partial);
        Expr zero = Cast.to(Literal.integer(0), partial.type());
        second.combine(call.plain(), new Case(List.of(chosen), zero), Literal.TRUE);
      } else {
        second.combine(call.plain(), partial, call.condition());
      }
    }
    return second.over(new Aggregate(aggregate.input(), keys, List.copyOf(early.values())));
  }

  /** A call of the first aggregate. It stands for several calls, so it gets a column of its own. */
  private static AggregateCall named(AggregateCall plain, IdAllocator ids) {
    AggregateFunction function = plain.partial();
    SqlType type =
        function == plain.function()
            ? plain.column().type()
            : function.resultType(plain.column().type());
    return new AggregateCall(ids.newColumn(function.name(), type), function, plain.arguments());
  }

  /** Null if the call cannot be computed in two steps, or its value is not safe in every row. */
  private static @Nullable Conditional asConditional(
      AggregateCall call, PlanProperties properties) {
    List<Expr> arguments = call.arguments();
    Expr condition = call.filter();
    boolean addsZero = false;
    if (condition.equals(Literal.TRUE)
        && arguments.size() == 1
        && arguments.getFirst() instanceof Case choice
        && choice.branches().size() == 1
        && choice.otherwise() instanceof Literal otherwise) {
      addsZero =
          call.function() == AggregateFunction.SUM
              && otherwise.type().isExact()
              && otherwise.value() instanceof Number number
              && number.doubleValue() == 0;
      if (addsZero || otherwise.isNull()) {
        arguments = List.of(choice.branches().getFirst().result());
        condition = choice.branches().getFirst().condition();
      }
    }
    boolean canSplit =
        call.combiner() != null
            && call.order().isEmpty()
            && !call.function().has(AggregateFunction.Property.KEEPS_NULLS)
            && !condition.isVolatile()
            && arguments.stream().allMatch(each -> isSafeInEveryRow(each, properties));
    return canSplit
        ? new Conditional(
            new AggregateCall(call.column(), call.function(), arguments), condition, addsZero)
        : null;
  }

  /**
   * The first aggregate also sees the rows that no condition wants. There the value must not fail,
   * nor be so wide that its sum could overflow.
   */
  private static boolean isSafeInEveryRow(Expr value, PlanProperties properties) {
    return !value.isVolatile()
        && properties.riskOf(value) == Risk.NONE
        && !value.type().isWideDecimal()
        && !value.type().equals(SqlType.INTERVAL);
  }
}
