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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The share of rows that pass conditions, by textbook formulas on statistics.
 *
 * <p>Conditions are independent, except those on one column: each narrows what is known of it for
 * the next, so that the two ends of a BETWEEN make one interval.
 */
final class Selectivity {
  private static final double INEQUALITY = 1.0 / 3;

  /** Most numbers in tables are amounts, and few of those are zero or less. */
  private static final double POSITIVE = 0.9;

  private static final double OPAQUE_FUNCTION = 0.2;
  private static final double COIN_TOSS = 0.5;

  /** Statistics never prove to the estimator that nothing passes. */
  private static final double LEAST = 1e-12;

  private final Function<Column, ColumnEstimate> input;
  private final Map<Column, ColumnEstimate> narrowed = new HashMap<>();

  Selectivity(Function<Column, ColumnEstimate> input) {
    this.input = input;
  }

  /** The share that passes all the conditions, of the rows that passed the earlier ones. */
  double apply(List<Expr> conditions) {
    double share = 1;
    for (Expr condition : conditions) {
      share *= apply(condition);
    }
    return Math.clamp(share, LEAST, 1);
  }

  /** A column's values in the rows that passed. */
  ColumnEstimate column(Column column) {
    ColumnEstimate known = narrowed.get(column);
    return known != null ? known : input.apply(column);
  }

  private double apply(Expr condition) {
    return switch (condition) {
      case Literal literal -> literal.equals(Literal.TRUE) ? 1 : 0;
      case And and -> apply(and.children());
      case Or or -> {
        double failing = 1;
        for (Expr term : or.children()) {
          failing *= 1 - aside(term);
        }
        yield 1 - failing;
      }
      case Not not -> complement(aside(not.operand()));
      case Is is -> test(is);
      case InList in -> keepValues(in.operand(), in.values().size());
      case Comparison comparison ->
          compare(comparison.left() instanceof Literal ? comparison.flipped() : comparison);
      case Call call -> call.function().selectivity().orElse(OPAQUE_FUNCTION);
      case Column _, Arithmetic _, Cast _, Case _, Coalesce _ -> COIN_TOSS;
    };
  }

  /** The share for a condition that passing rows need not meet, and that so narrows nothing. */
  private double aside(Expr condition) {
    return new Selectivity(this::column).apply(condition);
  }

  /** Whoever writes a negation expects some rows to pass it. */
  private static double complement(double share) {
    return Math.max(1 - share, 0.01);
  }

  private double test(Is is) {
    return switch (is.test()) {
      case NULL -> Math.max(values(is.operand()).nullShare(), 0.001);
      case NOT_NULL -> keep(is.operand(), 1, values(is.operand()).spread());
      case TRUE -> apply(is.operand());
      case NOT_FALSE -> aside(is.operand());
      case FALSE, NOT_TRUE -> complement(aside(is.operand()));
    };
  }

  private double compare(Comparison comparison) {
    Expr left = comparison.left();
    return switch (comparison.operator()) {
      case EQUAL, NOT_DISTINCT ->
          comparison.right() instanceof Literal
              ? keepValues(left, 1)
              : 1 / Math.max(values(left).domain(), values(comparison.right()).domain());
      case NOT_EQUAL, DISTINCT -> complement(aside(Comparison.equal(left, comparison.right())));
      case LESS -> bound(comparison, true, false);
      case LESS_OR_EQUAL -> bound(comparison, true, true);
      case GREATER -> bound(comparison, false, true);
      case GREATER_OR_EQUAL -> bound(comparison, false, false);
    };
  }

  /** Cuts the number line just before the constant or just after it, and keeps one side. */
  private double bound(Comparison comparison, boolean keepsBelow, boolean cutsAfter) {
    Expr operand = comparison.left();
    double cut = comparison.right() instanceof Literal limit ? Spread.position(limit) : Double.NaN;
    if (!Double.isFinite(cut)) {
      return INEQUALITY;
    }
    boolean isZero = cut == 0;
    cut += cutsAfter ? Spread.step(operand.type()) : 0;
    return switch (values(operand).spread()) {
      case Spread.Even even -> {
        double share = keepsBelow ? even.shareBelow(cut) : 1 - even.shareBelow(cut);
        Spread.Even rest =
            keepsBelow
                ? new Spread.Even(even.low(), Math.min(cut, even.high()))
                : new Spread.Even(Math.max(cut, even.low()), even.high());
        yield keep(operand, share, rest.width() > 0 ? rest : Spread.UNKNOWN);
      }
      case Spread.Bell bell -> keepsBelow ? bell.shareBelow(cut) : 1 - bell.shareBelow(cut);
      case Spread.Unknown _, Spread.Extreme _ ->
          keep(operand, !keepsBelow && isZero ? POSITIVE : INEQUALITY, Spread.UNKNOWN);
    };
  }

  private double keepValues(Expr operand, int count) {
    return keep(operand, Math.min(1, count / values(operand).domain()), Spread.UNKNOWN);
  }

  private double keep(Expr operand, double shareOfValues, Spread rest) {
    ColumnEstimate before = values(operand);
    if (operand instanceof Column column) {
      narrowed.put(column, before.narrowed(shareOfValues, rest));
    }
    return shareOfValues * (1 - before.nullShare());
  }

  private ColumnEstimate values(Expr expr) {
    return ComputedValues.of(expr, this::column);
  }
}
