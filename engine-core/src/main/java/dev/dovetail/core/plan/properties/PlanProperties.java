package dev.dovetail.core.plan.properties;

import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Bounds;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.FailureAnalysis;
import dev.dovetail.core.expr.Risk;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.NodeExpressions;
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
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.With;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known about the plans of one statement without running them: keys, nullability, what can
 * fail, and what each shared scan reads. Each answer is worked out when it is first asked for.
 *
 * <p>Plans never change and a column id keeps its meaning through every rewrite, so an answer stays
 * true from one pass to the next. Not thread-safe.
 */
public final class PlanProperties {
  /** No query that ends in a day puts more rows in one group. */
  private static final Bounds ROWS_OF_A_GROUP = Bounds.of(0, 1L << 48);

  private final Set<Plan> indexed = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<Column, Plan> definers = new HashMap<>();
  private final Map<Integer, Plan> definitions = new HashMap<>();
  private final Map<Plan, Dependencies> dependencies = new IdentityHashMap<>();
  private final Map<Plan, Risk> risks = new IdentityHashMap<>();
  private final FailureAnalysis analysis = new ColumnBounds(this::definerOf).analysis();
  private Plan statement = Values.singleRow();

  /** Names the statement's current plan, in which unknown columns and definitions are looked up. */
  public void setStatement(Plan plan) {
    statement = plan;
  }

  /** Learns the columns and definitions of a plan that is not part of the statement's yet. */
  public void index(Plan plan) {
    if (!indexed.add(plan)) {
      return;
    }
    plan.inputs().forEach(this::index);
    NodeExpressions.columnsDefined(plan).forEach(column -> definers.putIfAbsent(column, plan));
    if (plan instanceof With with) {
      define(with.id(), with.definition());
    }
  }

  /** Learns what the shared scans of this id read. */
  public void define(int id, Plan definition) {
    definitions.put(id, definition);
  }

  public @Nullable Plan definitionOf(SharedScan scan) {
    index(statement);
    return definitions.get(scan.id());
  }

  public Dependencies dependenciesOf(Plan plan) {
    return dependencies.computeIfAbsent(plan, Dependencies::new);
  }

  /** Whether no two rows agree on these columns. With none: whether there is at most one row. */
  public boolean isKey(Plan plan, Collection<Column> columns) {
    return dependenciesOf(plan).isKey(columns);
  }

  /** Whether each left row of the join matches at most one right row. */
  public boolean matchesAtMostOne(Join join) {
    return isKey(join.right(), Dependencies.pinnedByLeftRow(join));
  }

  /** Whether the plan has exactly one row, whatever the tables hold. */
  public boolean hasExactlyOneRow(Plan plan) {
    return switch (plan) {
      case Values values -> values.rows().size() == 1;
      case Aggregate aggregate -> aggregate.keys().isEmpty();
      case Project _, Sort _, Window _, With _ -> hasExactlyOneRow(plan.inputs().getLast());
      default -> false;
    };
  }

  /** Whether the plan has at least one row. False when in doubt. */
  public boolean hasRows(Plan plan) {
    return switch (plan) {
      case Scan scan -> scan.table().rowCount() > 0;
      case Values values -> !values.rows().isEmpty();
      case Aggregate aggregate -> aggregate.keys().isEmpty() || hasRows(aggregate.input());
      case Project _, Sort _, Window _, With _ -> hasRows(plan.inputs().getLast());
      case Join join ->
          join.kind().keepsUnmatchedLeft() && join.kind() != JoinKind.ANTI && hasRows(join.left());
      case DependentJoin dependent -> hasRows(dependent.join());
      case Filter _, Limit _, UnionAll _, SharedScan _, RecursiveUnion _, Series _ -> false;
    };
  }

  /** Whether the expression has a value in every row of the plan. False when in doubt. */
  public boolean isNeverNull(Plan plan, Expr expr) {
    return Nullability.isNeverNull(plan, expr);
  }

  public Risk riskOf(Expr expr) {
    return analysis.riskOf(expr);
  }

  /** Whether the risk is {@link Risk#REAL}. */
  public boolean canFail(Expr expr) {
    return analysis.canFail(expr);
  }

  public boolean anyCanFail(List<Expr> exprs) {
    return exprs.stream().anyMatch(this::canFail);
  }

  /** Whether the expression may be evaluated more often, and on other rows, than it was written. */
  public boolean isMovable(Expr expr) {
    return !expr.isVolatile() && !canFail(expr);
  }

  /**
   * Whether the call may be computed on other rows than it was written for. A sum of huge numbers
   * may not, since rows that a join drops could make it overflow.
   */
  public boolean isMovable(AggregateCall call) {
    boolean mayOverflow =
        call.function().has(AggregateFunction.Property.ADDS)
            && call.arguments().getFirst().type().isExact()
            && !analysis
                .boundsOf(call.arguments().getFirst())
                .apply(Arithmetic.Operator.MULTIPLY, ROWS_OF_A_GROUP)
                .fit(call.column().type());
    return !mayOverflow && NodeExpressions.of(call).stream().allMatch(this::isMovable);
  }

  /** The risk of running the plan, with the shared definitions that it reads. */
  public Risk riskOf(Plan plan) {
    Risk risk = risks.get(plan);
    if (risk == null) {
      index(plan);
      risk = ownRiskOf(plan);
      for (Plan input : plan.inputs()) {
        risk = risk.or(riskOf(input));
      }
      risks.put(plan, risk);
    }
    return risk;
  }

  /** The risk of one node, once its inputs have been computed. */
  public Risk ownRiskOf(Plan node) {
    Risk risk =
        switch (node) {
          case DependentJoin dependent -> ownRiskOf(dependent.join());
          case Join join when join.kind() == JoinKind.SINGLE && !matchesAtMostOne(join) ->
              Risk.REAL;
          case Window window when window.calls().stream().anyMatch(this::mayGetBadCount) ->
              Risk.REAL;
          case Series series when mayBeZero(series.step()) -> Risk.REAL;
          case SharedScan scan when definitionOf(scan) instanceof Plan definition ->
              riskOf(definition);
          default -> Risk.NONE;
        };
    for (Expr expr : NodeExpressions.of(node)) {
      risk = risk.or(riskOf(expr));
    }
    return risk;
  }

  private boolean mayBeZero(Column value) {
    return !value.type().isExact()
        || (analysis.boundsOf(value).min().signum() <= 0
            && analysis.boundsOf(value).max().signum() >= 0);
  }

  /** NTILE and NTH_VALUE refuse a number below one. */
  private boolean mayGetBadCount(WindowCall call) {
    return (call.kind() == WindowCall.Kind.NTILE || call.kind() == WindowCall.Kind.NTH_VALUE)
        && analysis.boundsOf(call.arguments().getLast()).min().signum() <= 0;
  }

  private @Nullable Plan definerOf(Column column) {
    if (!definers.containsKey(column)) {
      index(statement);
    }
    return definers.get(column);
  }
}
