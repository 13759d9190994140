package dev.dovetail.sql.bind;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.ColumnRenaming;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Values;
import java.util.ArrayList;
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
    Plan attachTo(Plan input);

    /** The columns read from outside the step itself. */
    Set<Column> reads();

    /**
     * The step over the same rows once they are grouped; {@code change} translates their values.
     */
    Step map(UnaryOperator<Expr> change);
  }

  /** A SINGLE join for a scalar subquery, or a MARK join for EXISTS, IN, ANY and ALL. */
  record Subquery(Plan plan, List<Expr> conditions, Join.@Nullable Mark mark) implements Step {
    @Override
    public Plan attachTo(Plan input) {
      return new DependentJoin(
          new Join(mark == null ? JoinKind.SINGLE : JoinKind.MARK, input, plan, conditions, mark));
    }

    @Override
    public Set<Column> reads() {
      return OuterColumns.of(attachTo(Values.singleRow()));
    }

    @Override
    public Step map(UnaryOperator<Expr> change) {
      Map<Column, Column> renamed = new HashMap<>();
      OuterColumns.of(plan).forEach(column -> renamed.put(column, (Column) change.apply(column)));
      renamed.entrySet().removeIf(entry -> entry.getKey().equals(entry.getValue()));
      return new Subquery(
          renamed.isEmpty() ? plan : PlanWalk.bottomUp(plan, new ColumnRenaming(renamed)::of),
          conditions.stream().map(change).toList(),
          mark == null ? null : new Join.Mark(mark.column(), change.apply(mark.test())));
    }
  }

  /** A value that is computed once and read several times. */
  record Computed(Column column, Expr value) implements Step {
    @Override
    public Plan attachTo(Plan input) {
      return Project.extend(input, List.of(new Project.Assignment(column, value)));
    }

    @Override
    public Set<Column> reads() {
      return value.columns();
    }

    @Override
    public Step map(UnaryOperator<Expr> change) {
      return new Computed(column, change.apply(value));
    }
  }

  private final Budget budget;
  private final List<Step> steps = new ArrayList<>();

  Prerequisites(Environment environment) {
    budget = environment.budget();
  }

  void add(Step step) {
    steps.add(step);
  }

  boolean isEmpty() {
    return steps.isEmpty();
  }

  /** Removes and returns the steps. Each may read the columns of those before it. */
  List<Step> drain() {
    List<Step> drained = List.copyOf(steps);
    steps.clear();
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
    Plan plan = input;
    for (Step step : drained) {
      plan = budget.check(step.attachTo(plan));
    }
    return plan;
  }
}
