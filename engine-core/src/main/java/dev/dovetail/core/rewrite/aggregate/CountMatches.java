package dev.dovetail.core.rewrite.aggregate;

import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.EqualValues;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.RewriteContext;
import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts the matches of a many-to-many join under an aggregate, instead of listing them. One input
 * is grouped by the columns that are read above it, and each group carries its number of rows:
 *
 * <pre>
 *   count(*), sum(b.y)              sum(n), sum(b.y * n)
 *     a JOIN b ON a.k = b.k    =&gt;     (count(*) AS n FROM a GROUP BY k) JOIN b ON a.k = b.k
 * </pre>
 *
 * <p>This is the "eager count" of Yan and Larson (VLDB 1995). The new aggregate is rewritten in its
 * turn, so the paths through a chain of such joins are counted in linear time. {@link
 * PushAggregates} is for joins that do not multiply rows.
 */
public final class CountMatches {
  /** A join multiplies if it has this many times the rows of its inputs. */
  private static final double MULTIPLYING = 1.5;

  /** What grouping costs, in rows that a join outputs and an aggregate reads. */
  private static final double COST_PER_ROW = 1.5;

  private static final double COST_PER_GROUP = 8;

  private final IdAllocator ids;
  private final CardinalityEstimator estimator;
  private final PlanProperties properties;

  private CountMatches(RewriteContext context) {
    ids = context.ids();
    estimator = context.estimator();
    properties = context.properties();
  }

  public static Plan apply(Plan plan, RewriteContext context) {
    CountMatches rule = new CountMatches(context);
    return PlanWalk.bottomUp(
        plan, node -> node instanceof Aggregate aggregate ? rule.rewrite(aggregate, null) : node);
  }

  /**
   * @param grouped an input of the join that has been grouped already
   */
  private Plan rewrite(Aggregate aggregate, @Nullable Plan grouped) {
    if (!(aggregate.input() instanceof Join join)
        || join.kind() == JoinKind.FULL
        || !multiplies(join)
        || Projections.isVolatile(join)) {
      return aggregate;
    }
    Split best = null;
    double bestGain = 0;
    // The right input of any other join is padded or hidden, and so has no count to pass on.
    for (Plan input : join.kind() == JoinKind.INNER ? join.inputs() : List.of(join.left())) {
      if (input == grouped) {
        continue;
      }
      Split split = new Split(aggregate, join, input);
      double gain = split.isPossible() ? split.gain() : 0;
      if (gain > bestGain) {
        best = split;
        bestGain = gain;
      }
    }
    return best == null ? aggregate : best.plan(grouped == null);
  }

  /** Whether this join, or one that streams into it, has far more rows than its inputs. */
  private boolean multiplies(Plan plan) {
    return plan instanceof Join join
        && (estimator.rows(join)
                > MULTIPLYING * (estimator.rows(join.left()) + estimator.rows(join.right()))
            || multiplies(join.left())
            || multiplies(join.right()));
  }

  /** One aggregate divided into an early one, on an input of its join, and a late one. */
  private final class Split {
    private final Aggregate aggregate;
    private final Join join;
    private final Plan input;
    private final Set<Column> inputColumns;
    private final Set<Column> keys;
    private final List<AggregateCall> early = new ArrayList<>();
    private final List<AggregateCall> late = new ArrayList<>();
    private @Nullable Column count;

    Split(Aggregate aggregate, Join join, Plan input) {
      this.aggregate = aggregate;
      this.join = join;
      this.input = input;
      inputColumns = new HashSet<>(input.output());
      keys = new LinkedHashSet<>(NodeExpressions.columnsOf(NodeExpressions.of(join)));
      keys.addAll(aggregate.keys());
      for (AggregateCall call : aggregate.calls()) {
        if (!isComputedEarly(call) && termsOf(call).isEmpty()) {
          keys.addAll(NodeExpressions.columnsOf(NodeExpressions.of(call)));
        }
      }
      keys.retainAll(inputColumns);
    }

    boolean isPossible() {
      return !keys.isEmpty()
          && keys.stream().allMatch(EqualValues::areIdentical)
          && aggregate.calls().stream()
              .allMatch(call ->
                  NodeExpressions.of(call).stream().noneMatch(Expr::isVolatile)
                      && (isComputedEarly(call) || ignoresRepeats(call) || canBeWeighted(call)));
    }

    /** The rows that no longer have to be listed, here or beneath, less the cost of grouping. */
    double gain() {
      double rows = estimator.rows(input);
      double groups = estimator.groups(input, List.copyOf(keys));
      double saved = estimator.rows(join) * (1 - groups / rows);
      return multiplies(input) && groups * COST_PER_GROUP < rows
          ? saved + rows
          : saved - COST_PER_ROW * rows - COST_PER_GROUP * groups;
    }

    /**
     * @param otherInputToo whether to go on to the join's other input
     */
    Plan plan(boolean otherInputToo) {
      Map<Column, Expr> values = new HashMap<>();
      for (AggregateCall call : aggregate.calls()) {
        values.put(call.column(), Cast.to(valueOf(call), call.column().type()));
      }
      Plan groups = rewrite(new Aggregate(input, List.copyOf(keys), early), null);
      Aggregate rest =
          new Aggregate(
              join.mapInputs(each -> each == input ? groups : each), aggregate.keys(), late);
      return Projections.restore(
          otherInputToo ? rewrite(rest, groups) : rest, aggregate.output(), values);
    }

    /** Adds the calls that stand in for one, and returns its value in terms of theirs. */
    private Expr valueOf(AggregateCall call) {
      if (isExactAverage(call)) {
        Expr total =
            valueOf(variant(call, AggregateFunction.SUM, widened(call.arguments().getFirst())));
        Expr terms = valueOf(variant(call, AggregateFunction.COUNT, call.arguments().getFirst()));
        // Where there are no terms the total is NULL, so nothing is divided by zero.
        return new Arithmetic(Arithmetic.Operator.DIVIDE, total, terms, SqlType.DOUBLE);
      }
      if (isComputedEarly(call)) {
        Column partial = addEarly(call);
        return orZero(
            call, addLate(Objects.requireNonNull(call.combiner()), partial, Literal.TRUE));
      }
      if (ignoresRepeats(call)) {
        late.add(
            new AggregateCall(
                ids.copyOf(call.column()),
                call.function(),
                call.arguments(),
                call.distinct(),
                call.filter(),
                call.order()));
        return late.getLast().column();
      }
      if (termsOf(call) instanceof List<Expr> terms && !terms.isEmpty()) {
        Expr left = valueOf(variant(call, AggregateFunction.SUM, widened(terms.getFirst())));
        Expr right = valueOf(variant(call, AggregateFunction.SUM, widened(terms.getLast())));
        return new Arithmetic(
            ((Arithmetic) call.arguments().getFirst()).operator(),
            left,
            right,
            wide(call.column().type()));
      }
      return weighted(call);
    }

    /** The call sees a group where it saw each of its rows, so it multiplies by their number. */
    private Expr weighted(AggregateCall call) {
      if (count == null) {
        count =
            addEarly(
                new AggregateCall(
                    ids.newColumn("matches", SqlType.BIGINT),
                    AggregateFunction.COUNT_ROWS,
                    List.of()));
      }
      Expr value = count;
      if (call.function() == AggregateFunction.COUNT) {
        value =
            Case.onlyWhere(List.of(new Is(call.arguments().getFirst(), Is.Test.NOT_NULL)), count);
      } else if (call.function() == AggregateFunction.SUM) {
        value =
            new Arithmetic(
                Arithmetic.Operator.MULTIPLY,
                call.arguments().getFirst(),
                count,
                wide(call.column().type()));
      }
      return orZero(call, addLate(AggregateFunction.SUM, value, call.filter()));
    }

    private Column addEarly(AggregateCall call) {
      SqlType type =
          call.partial() == call.function()
              ? call.column().type()
              : call.partial().resultType(call.column().type());
      early.add(
          new AggregateCall(
              ids.newColumn(call.column().name(), type),
              call.partial(),
              call.arguments(),
              false,
              call.filter(),
              call.order()));
      return early.getLast().column();
    }

    private Column addLate(AggregateFunction function, Expr argument, Expr filter) {
      Column result =
          ids.newColumn(function.toSql(argument.toSql()), function.resultType(argument.type()));
      late.add(new AggregateCall(result, function, List.of(argument), false, filter, List.of()));
      return result;
    }

    private AggregateCall variant(AggregateCall call, AggregateFunction function, Expr argument) {
      Column result =
          ids.newColumn(function.toSql(argument.toSql()), function.resultType(argument.type()));
      return new AggregateCall(
          result, function, List.of(argument), false, call.filter(), List.of());
    }

    private boolean isComputedEarly(AggregateCall call) {
      return (call.combiner() != null || isExactAverage(call))
          && NodeExpressions.of(call).stream()
              .allMatch(each -> Conditions.readsOnly(each, inputColumns))
          && properties.isMovable(call);
    }

    /**
     * The two terms of {@code sum(a.x + b.y)}, if each can be added up on its own side; else none.
     * A NULL in one would drop the other from the sum.
     */
    private List<Expr> termsOf(AggregateCall call) {
      return call.function() == AggregateFunction.SUM
              && !call.distinct()
              && call.filter().equals(Literal.TRUE)
              && call.arguments().getFirst()
                  instanceof Arithmetic(var operator, Expr left, Expr right, SqlType type)
              && (operator == Arithmetic.Operator.ADD || operator == Arithmetic.Operator.SUBTRACT)
              && type.isExact()
              && !type.isWideDecimal()
              && properties.isMovable(call.arguments().getFirst())
              && Stream.of(left, right)
                  .allMatch(term ->
                      properties.isNeverNull(join, term)
                          && (Conditions.readsOnly(term, inputColumns)
                              || !Conditions.readsAny(term, inputColumns)))
          ? List.of(left, right)
          : List.of();
    }
  }

  private static boolean ignoresRepeats(AggregateCall call) {
    return call.distinct() || AggregateCalls.ignoresRepeats(call.function());
  }

  /** A product of doubles would be rounded, where the sum that it stands for is not. */
  private static boolean canBeWeighted(AggregateCall call) {
    return call.function() == AggregateFunction.COUNT_ROWS
        || call.function() == AggregateFunction.COUNT
        || isExactAverage(call)
        || (call.function() == AggregateFunction.SUM
            && call.arguments().getFirst().type().isExact());
  }

  /** The sum of wider numbers could overflow where their average does not. */
  private static boolean isExactAverage(AggregateCall call) {
    return call.function() == AggregateFunction.AVG
        && !call.distinct()
        && call.arguments().getFirst().type().isExact()
        && !call.arguments().getFirst().type().isWideDecimal();
  }

  private static Expr orZero(AggregateCall call, Expr total) {
    return call.function().isCount()
        ? new Coalesce(List.of(Cast.to(total, SqlType.BIGINT), Literal.bigint(0)))
        : total;
  }

  /** A sum of BIGINTs has 38 digits. */
  private static Expr widened(Expr term) {
    return term.type().isInteger() ? Cast.to(term, SqlType.BIGINT) : term;
  }

  private static SqlType wide(SqlType type) {
    return SqlType.decimal(SqlType.MAX_PRECISION, type.scale());
  }
}
