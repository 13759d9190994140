package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Risk;
import dev.dovetail.core.plan.ColumnRenaming;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.OuterColumns;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Series;
import dev.dovetail.core.plan.properties.PlanProperties;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What must be attached to a plan before a clause's expressions can run on it. An {@link Expr}
 * holds no subquery: it reads a column, which a join waiting here will supply.
 */
final class Prerequisites {
  /** One thing to attach. */
  sealed interface Step {
    Plan attachTo(Plan input, PlanProperties properties);

    /** The columns read from outside the step itself, those of its guard aside. */
    Set<Column> reads();

    Risk risk(PlanProperties properties);

    /** The step raises no error for a row that fails these, and nothing reads its result there. */
    List<Expr> guard();

    Step withGuard(List<Expr> changed);

    /**
     * The step over the same rows once they are grouped; {@code change} translates their values.
     */
    Step map(UnaryOperator<Expr> change);
  }

  /** A SINGLE join for a scalar subquery, or a MARK join for EXISTS, IN, ANY and ALL. */
  record Subquery(Plan plan, Join.@Nullable Mark mark, List<Expr> guard) implements Step {
    Subquery(Plan plan, Join.@Nullable Mark mark) {
      this(plan, mark, List.of());
    }

    /** The guard becomes the join's conditions, which decorrelation honours. */
    @Override
    public Plan attachTo(Plan input, PlanProperties properties) {
      List<Expr> conditions =
          guard.isEmpty() || riskOfRows(properties) == Risk.NONE ? List.of() : guard;
      return new DependentJoin(
          mark == null
              ? new Join(JoinKind.SINGLE, input, plan, conditions)
              : new Join(
                  JoinKind.MARK,
                  input,
                  plan,
                  conditions,
                  new Join.Mark(mark.column(), guardOperands(mark.test(), properties))));
    }

    @Override
    public Set<Column> reads() {
      Set<Column> read = OuterColumns.of(plan);
      if (mark != null) {
        mark.test().collectColumns(read);
        plan.output().forEach(read::remove);
      }
      return read;
    }

    @Override
    public Risk risk(PlanProperties properties) {
      return riskOfRows(properties).or(mark == null ? Risk.NONE : properties.riskOf(mark.test()));
    }

    @Override
    public Step withGuard(List<Expr> changed) {
      return new Subquery(plan, mark, changed);
    }

    /** The outer columns are constant within one run, so they may fix a key. */
    private Risk riskOfRows(PlanProperties properties) {
      boolean mayHaveRowTooMany = mark == null && !properties.isKey(plan, OuterColumns.of(plan));
      return mayHaveRowTooMany ? Risk.REAL : properties.riskOf(plan);
    }

    /** The left operand of IN becomes a hash key, which is computed before any condition. */
    private Expr guardOperands(Expr test, PlanProperties properties) {
      if (guard.isEmpty() || properties.riskOf(test) == Risk.NONE) {
        return test;
      }
      return Collections.disjoint(test.columns(), plan.output())
          ? Case.onlyWhere(guard, test)
          : test.mapChildren(child -> guardOperands(child, properties));
    }

    @Override
    public Step map(UnaryOperator<Expr> change) {
      Map<Column, Column> renamed = new HashMap<>();
      OuterColumns.of(plan).forEach(column -> renamed.put(column, (Column) change.apply(column)));
      renamed.entrySet().removeIf(entry -> entry.getKey().equals(entry.getValue()));
      return new Subquery(
          renamed.isEmpty() ? plan : PlanWalk.bottomUp(plan, new ColumnRenaming(renamed)::of),
          mark == null ? null : new Join.Mark(mark.column(), change.apply(mark.test())),
          NodeExpressions.mapAll(guard, change));
    }
  }

  /** A series in the SELECT list, which repeats each row for each of its values. */
  record Expansion(Column column, List<Expr> arguments, boolean inclusive, IdAllocator ids)
      implements Step {
    @Override
    public Plan attachTo(Plan input, PlanProperties properties) {
      Projection row = new Projection(input, ids);
      List<Column> columns = row.columnsOf(arguments);
      return new Series(
          row.plan(), column, columns.get(0), columns.get(1), columns.get(2), inclusive);
    }

    @Override
    public Set<Column> reads() {
      return NodeExpressions.columnsOf(arguments);
    }

    @Override
    public Risk risk(PlanProperties properties) {
      return Risk.REAL;
    }

    @Override
    public List<Expr> guard() {
      return List.of();
    }

    @Override
    public Step withGuard(List<Expr> changed) {
      if (!changed.isEmpty()) {
        throw new SqlException(
            ErrorCode.UNSUPPORTED,
            "a series cannot stand in a condition's branch; move it to FROM");
      }
      return this;
    }

    @Override
    public Step map(UnaryOperator<Expr> change) {
      return new Expansion(column, NodeExpressions.mapAll(arguments, change), inclusive, ids);
    }
  }

  /** A value that is computed once and read several times. */
  record Computed(Column column, Expr value, List<Expr> guard) implements Step {
    Computed(Column column, Expr value) {
      this(column, value, List.of());
    }

    @Override
    public Plan attachTo(Plan input, PlanProperties properties) {
      return Project.extend(
          input, List.of(new Project.Assignment(column, Case.onlyWhere(guard, value))));
    }

    @Override
    public Risk risk(PlanProperties properties) {
      // A volatile function may have effects, which a guard must prevent too.
      return value.isVolatile()
          ? Risk.REMOTE.or(properties.riskOf(value))
          : properties.riskOf(value);
    }

    @Override
    public Step withGuard(List<Expr> changed) {
      return new Computed(column, value, changed);
    }

    @Override
    public Set<Column> reads() {
      return value.columns();
    }

    @Override
    public Step map(UnaryOperator<Expr> change) {
      return new Computed(column, change.apply(value), NodeExpressions.mapAll(guard, change));
    }
  }

  private final Budget budget;
  private final PlanProperties properties;
  private final List<Step> steps = new ArrayList<>();

  Prerequisites(Environment environment) {
    budget = environment.budget();
    properties = environment.context().properties();
  }

  void add(Step step) {
    steps.add(step);
  }

  int size() {
    return steps.size();
  }

  boolean isEmpty() {
    return steps.isEmpty();
  }

  /** Removes and returns the steps. Each may read the columns of those before it. */
  List<Step> drain() {
    return drainFrom(0);
  }

  /** Like {@link #drain}, but leaves the first steps. */
  List<Step> drainFrom(int first) {
    List<Step> later = steps.subList(first, steps.size());
    List<Step> drained = List.copyOf(later);
    later.clear();
    return drained;
  }

  Plan attachTo(Plan input) {
    return attach(input, drain());
  }

  /** Attaches the steps to a plan that may have been grouped since they were bound. */
  Plan attachTo(Plan input, Aggregation aggregation) {
    return attach(
        input,
        aggregation.isActive()
            ? drain().stream().map(step -> step.map(aggregation::regroup)).toList()
            : drain());
  }

  Plan attach(Plan input, List<Step> drained) {
    if (drained.stream().filter(Expansion.class::isInstance).count() > 1) {
      throw new SqlException(
          ErrorCode.UNSUPPORTED, "a SELECT list may have only one series; move the others to FROM");
    }
    Plan plan = input;
    for (Step step : drained) {
      plan = budget.check(step.attachTo(plan, properties));
    }
    return plan;
  }
}
