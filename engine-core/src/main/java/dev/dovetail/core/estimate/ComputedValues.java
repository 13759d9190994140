package dev.dovetail.core.estimate;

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
import dev.dovetail.core.expr.Or;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.type.SqlType;
import java.util.function.Function;

/** Estimates the values of expressions and aggregates from those of the columns that they read. */
final class ComputedValues {
  private static final double DAYS_PER_YEAR = 365.25;

  private ComputedValues() {}

  static ColumnEstimate of(Expr expr, Function<Column, ColumnEstimate> columns) {
    return switch (expr) {
      case Column column -> columns.apply(column);
      case Literal literal ->
          new ColumnEstimate(null, 1, 1, literal.isNull() ? 1 : 0, Spread.UNKNOWN);
      case Cast cast -> {
        ColumnEstimate operand = of(cast.operand(), columns);
        boolean keepsPosition = cast.type().isNumeric() && cast.operand().type().isNumeric();
        yield keepsPosition ? operand : operand.transformed();
      }
      case Case choice -> {
        double distinct = of(choice.otherwise(), columns).distinct();
        for (Case.When branch : choice.branches()) {
          distinct += of(branch.result(), columns).distinct();
        }
        yield ColumnEstimate.computed(distinct, Spread.UNKNOWN);
      }
      case Coalesce coalesce ->
          of(coalesce.children().getFirst(), columns).narrowed(1, Spread.UNKNOWN).transformed();
      case Arithmetic arithmetic -> {
        ColumnEstimate result = ofOperands(arithmetic, columns);
        if (shifted(arithmetic, columns) instanceof Spread.Even shifted) {
          yield result.withSpread(shifted);
        }
        yield arithmetic.operator() == Arithmetic.Operator.MODULO
                && arithmetic.right() instanceof Literal divisor
                && divisor.value() instanceof Long count
            ? ColumnEstimate.computed(
                Math.min(result.domain(), Math.abs((double) count)), Spread.UNKNOWN)
            : result;
      }
      case Call call when call.type().kind() != SqlType.Kind.BOOLEAN -> ofCall(call, columns);
      case Call _, Comparison _, And _, Or _, Not _, Is _, InList _ ->
          ColumnEstimate.computed(2, Spread.UNKNOWN);
    };
  }

  /** Where the values of a column plus or minus a number lie. */
  private static Spread shifted(Arithmetic arithmetic, Function<Column, ColumnEstimate> columns) {
    int sign =
        arithmetic.operator() == Arithmetic.Operator.ADD
            ? 1
            : arithmetic.operator() == Arithmetic.Operator.SUBTRACT ? -1 : 0;
    return sign != 0
            && arithmetic.left() instanceof Column column
            && arithmetic.right() instanceof Literal literal
            && literal.value() instanceof Number by
            && columns.apply(column).spread() instanceof Spread.Even(double low, double high)
        ? new Spread.Even(low + sign * by.doubleValue(), high + sign * by.doubleValue())
        : Spread.UNKNOWN;
  }

  private static ColumnEstimate ofCall(Call call, Function<Column, ColumnEstimate> columns) {
    ColumnEstimate result = ofOperands(call, columns);
    double most =
        switch (call.function().name()) {
          case "year" ->
              call.children().getFirst().type().kind() == SqlType.Kind.DATE
                      && of(call.children().getFirst(), columns).spread()
                          instanceof Spread.Even days
                  ? Math.ceil(days.width() / DAYS_PER_YEAR)
                  : 100;
          case "quarter" -> 4;
          case "month" -> 12;
          case "day" -> 31;
          case "hour" -> 24;
          default -> Double.POSITIVE_INFINITY;
        };
    return most < result.domain() ? ColumnEstimate.computed(most, Spread.UNKNOWN) : result;
  }

  /** A function is taken to have as many results as its most varied operand has values. */
  private static ColumnEstimate ofOperands(Expr expr, Function<Column, ColumnEstimate> columns) {
    ColumnEstimate widest = ColumnEstimate.computed(1, Spread.UNKNOWN);
    for (Expr child : expr.children()) {
      ColumnEstimate operand = of(child, columns);
      widest = operand.domain() > widest.domain() ? operand : widest;
    }
    return widest.transformed();
  }

  /** Group sizes are taken to follow a Poisson distribution, whose variance is its mean. */
  static ColumnEstimate ofAggregate(
      AggregateCall call, double groups, double groupSize, Function<Column, ColumnEstimate> input) {
    if (call.function().isCount()) {
      double deviation = Math.sqrt(groupSize);
      // A count of c occupies the stretch from c to c + 1.
      return ColumnEstimate.computed(
          Math.min(groups, 6 * deviation), new Spread.Bell(groupSize + 0.5, deviation));
    }
    ColumnEstimate argument = of(call.arguments().getFirst(), input);
    AggregateFunction function = call.function();
    if (function.has(AggregateFunction.Property.EXTREME)) {
      return argument.withDistinctAtMost(groups).withSpread(new Spread.Extreme(groupSize));
    }
    if (function.has(AggregateFunction.Property.PICKS)) {
      return argument.withDistinctAtMost(groups);
    }
    if (function.has(AggregateFunction.Property.ADDS)
        && argument.spread() instanceof Spread.Even values) {
      double mean = (values.low() + values.high()) / 2;
      double variance = values.width() * values.width() / 12;
      double deviation = Math.sqrt(groupSize * (variance + mean * mean));
      return ColumnEstimate.computed(groups, new Spread.Bell(groupSize * mean, deviation));
    }
    return ColumnEstimate.computed(groups, Spread.UNKNOWN);
  }
}
