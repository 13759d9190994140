package dev.dovetail.core.rewrite.aggregate;

import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Risk;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.RewriteContext;
import dev.dovetail.core.type.SqlType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Computes {@code sum(x + 1), sum(x + 2), ...} from one sum and one count, since {@code sum(x + c)}
 * is {@code sum(x) + c * count(x)}. That holds only for exact numbers, and an addition that might
 * overflow is left alone, so that it still raises its error.
 */
public final class ShareSums {
  /** Fewer sums are no more work than the sum and the count that would replace them. */
  private static final int FEWEST_SUMS = 3;

  /** With smaller groups, the arithmetic for each group costs more than is saved on its rows. */
  private static final int FEWEST_ROWS_PER_GROUP = 16;

  /** A call that adds up {@code term + constant}. */
  private record ShiftedSum(AggregateCall call, Expr term, BigDecimal constant) {}

  private ShareSums() {}

  public static Plan apply(Plan plan, RewriteContext context) {
    return PlanWalk.bottomUp(
        plan, node -> node instanceof Aggregate aggregate ? share(aggregate, context) : node);
  }

  private static Plan share(Aggregate aggregate, RewriteContext context) {
    Map<Expr, List<ShiftedSum>> byTerm = new LinkedHashMap<>();
    for (AggregateCall call : aggregate.calls()) {
      ShiftedSum shifted = asShiftedSum(call, context.properties());
      if (shifted != null) {
        byTerm.computeIfAbsent(shifted.term(), _ -> new ArrayList<>()).add(shifted);
      }
    }
    byTerm.values().removeIf(sums -> sums.size() < FEWEST_SUMS);
    if (byTerm.isEmpty() || hasSmallGroups(aggregate, context.estimator())) {
      return aggregate;
    }
    List<AggregateCall> calls = new ArrayList<>(aggregate.calls());
    Map<Column, Expr> values = new HashMap<>();
    byTerm.forEach((term, sums) -> {
      // A sum of BIGINTs has 38 digits, so it cannot overflow where the sums it replaces did not.
      Expr widened = term.type().isInteger() ? Cast.to(term, SqlType.BIGINT) : term;
      SqlType wide = AggregateFunction.SUM.resultType(widened.type());
      Column total = context.ids().newColumn("sum", wide);
      Column count = context.ids().newColumn("count", SqlType.BIGINT);
      calls.add(new AggregateCall(total, AggregateFunction.SUM, List.of(widened)));
      calls.add(new AggregateCall(count, AggregateFunction.COUNT, List.of(term)));
      for (ShiftedSum each : sums) {
        Literal constant = new Literal(wide, each.constant().setScale(wide.scale()));
        Expr shift = new Arithmetic(Arithmetic.Operator.MULTIPLY, count, constant, wide);
        Expr value = new Arithmetic(Arithmetic.Operator.ADD, total, shift, wide);
        values.put(each.call().column(), Cast.to(value, each.call().column().type()));
      }
    });
    calls.removeIf(call -> values.containsKey(call.column()));
    return Projections.restore(
        new Aggregate(aggregate.input(), aggregate.keys(), calls), aggregate.output(), values);
  }

  private static boolean hasSmallGroups(Aggregate aggregate, CardinalityEstimator estimator) {
    return !aggregate.keys().isEmpty()
        && estimator.rows(aggregate.input()) < FEWEST_ROWS_PER_GROUP * estimator.rows(aggregate);
  }

  private static @Nullable ShiftedSum asShiftedSum(AggregateCall call, PlanProperties properties) {
    if (call.function() != AggregateFunction.SUM
        || call.distinct()
        || !call.filter().equals(Literal.TRUE)
        || !(call.arguments().getFirst() instanceof Arithmetic sum)
        || !sum.type().isExact()
        || sum.isVolatile()) {
      return null;
    }
    boolean adds = sum.operator() == Arithmetic.Operator.ADD;
    boolean constantFirst = adds && sum.left() instanceof Literal;
    Expr term = constantFirst ? sum.right() : sum.left();
    if (!(adds || sum.operator() == Arithmetic.Operator.SUBTRACT)
        || !((constantFirst ? sum.left() : sum.right()) instanceof Literal(_, Number number))
        || !term.type().isExact()
        || term.type().isWideDecimal()
        || properties.riskOf(sum) != Risk.NONE) {
      return null;
    }
    BigDecimal constant = new BigDecimal(number.toString());
    return constant.unscaledValue().bitLength() < Long.SIZE
        ? new ShiftedSum(call, term, adds ? constant : constant.negate())
        : null;
  }
}
