package dev.dovetail.core.rewrite.subquery;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Risk;
import dev.dovetail.core.plan.Aggregate;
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
import dev.dovetail.core.plan.With;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.Projections;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lifts the conditions that read outer columns out of a subquery, which leaves one that reads none.
 *
 * <p>An equality can pass an aggregate by becoming a key: {@code SELECT min(cost) FROM offer WHERE
 * offer.part = p.id} turns into the minimum for each {@code offer.part}, of which the join picks
 * one. Windows and limits are partitioned in the same way. The subquery now also sees rows that no
 * outer row asks for, so the lifting gives up where one of those could raise an error.
 */
final class ConditionLifting {
  /** A plan that reads no outer column, and the conditions that select one binding's rows of it. */
  record Lifted(Plan plan, List<Expr> conditions) {}

  /**
   * The same, with columns that divide the rows into parts that the conditions keep or drop whole.
   */
  private record Partitioned(Plan plan, List<Expr> conditions, List<Column> keys) {}

  private final Correlation correlation;
  private final PlanProperties properties;
  private final IdAllocator ids;

  ConditionLifting(Correlation correlation, PlanProperties properties, IdAllocator ids) {
    this.correlation = correlation;
    this.properties = properties;
    this.ids = ids;
  }

  /** Null if the plan needs the general method. */
  @Nullable Lifted lift(Plan plan) {
    if (!correlation.reaches(plan)) {
      return new Lifted(plan, List.of());
    }
    if (correlation.isVolatile()) {
      return null;
    }
    return switch (plan) {
      case Filter filter -> filter(filter);
      case Project project ->
          isLiftable(project)
              ? above(project.input(), input -> Project.extend(input, Projections.defined(project)))
              : null;
      case Sort sort -> lift(sort.input());
      case Join join -> join.kind() == JoinKind.INNER ? innerJoin(join) : otherJoin(join);
      case Aggregate aggregate -> aggregate.keys().isEmpty() ? null : liftAsGroups(aggregate);
      case Window window ->
          partitioned(
              window,
              window.partition(),
              input -> new Window(input.plan(), input.keys(), window.order(), window.calls()));
      case Limit limit ->
          partitioned(
              limit, List.of(), input -> PerBinding.limit(limit, input.plan(), input.keys(), ids));
      case With with ->
          correlation.reaches(with.definition())
              ? null
              : above(with.body(), body -> with.withInputs(List.of(with.definition(), body)));
      case UnionAll _,
          SharedScan _,
          Scan _,
          Values _,
          DependentJoin _,
          RecursiveUnion _,
          Series _ ->
          null;
    };
  }

  /**
   * For an aggregate without keys, the caller must supply the row of a binding that has no group.
   */
  @Nullable Lifted liftAsGroups(Aggregate aggregate) {
    return partitioned(
        aggregate,
        aggregate.keys(),
        input -> new Aggregate(input.plan(), input.keys(), aggregate.calls()));
  }

  private @Nullable Lifted above(Plan input, UnaryOperator<Plan> rebuild) {
    Lifted lifted = lift(input);
    return lifted == null ? null : new Lifted(rebuild.apply(lifted.plan()), lifted.conditions());
  }

  private @Nullable Lifted filter(Filter filter) {
    Lifted input = lift(filter.input());
    if (input == null) {
      return null;
    }
    List<Expr> lifted = new ArrayList<>(input.conditions());
    return new Lifted(Filter.of(input.plan(), divide(filter.conditions(), lifted)), lifted);
  }

  private @Nullable Lifted innerJoin(Join join) {
    Lifted left = lift(join.left());
    Lifted right = lift(join.right());
    if (left == null || right == null) {
      return null;
    }
    List<Expr> lifted = Conditions.concat(left.conditions(), right.conditions());
    return new Lifted(
        new Join(JoinKind.INNER, left.plan(), right.plan(), divide(join.conditions(), lifted)),
        lifted);
  }

  private @Nullable Lifted otherJoin(Join join) {
    if (join.kind() == JoinKind.FULL
        || correlation.reaches(join.right())
        || !isLiftable(join)
        || properties.riskOf(join.right()) == Risk.REAL
        || (join.kind() == JoinKind.SINGLE && !properties.matchesAtMostOne(join))) {
      return null;
    }
    return above(join.left(), left -> join.withInputs(List.of(left, join.right())));
  }

  /**
   * Adds to {@code lifted} the correlated conditions and those they may guard; returns the rest.
   */
  private List<Expr> divide(List<Expr> conditions, List<Expr> lifted) {
    List<Expr> staying = new ArrayList<>();
    for (Expr condition : conditions) {
      boolean moves =
          correlation.isReadBy(condition) || (!lifted.isEmpty() && properties.canFail(condition));
      (moves ? lifted : staying).add(condition);
    }
    return staying;
  }

  private boolean isLiftable(Plan node) {
    return !correlation.isReadBy(node) && !properties.anyCanFail(NodeExpressions.of(node));
  }

  private @Nullable Lifted partitioned(
      Plan node, List<Column> ownKeys, Function<Partitioned, Plan> rebuild) {
    Lifted input =
        !correlation.isVolatile() && isLiftable(node) ? lift(node.inputs().getFirst()) : null;
    Partitioned parts = input == null ? null : partition(input, ownKeys);
    return parts == null ? null : new Lifted(rebuild.apply(parts), parts.conditions());
  }

  private @Nullable Partitioned partition(Lifted input, List<Column> ownKeys) {
    Set<Column> inner = new HashSet<>(input.plan().output());
    Set<Column> keys = new LinkedHashSet<>(ownKeys);
    List<Project.Assignment> computedKeys = new ArrayList<>();
    List<Expr> conditions = new ArrayList<>();
    for (Expr condition : input.conditions()) {
      if (condition.isVolatile()) {
        return null;
      }
      if (condition.columns().stream()
          .allMatch(column -> !inner.contains(column) || ownKeys.contains(column))) {
        conditions.add(condition);
        continue;
      }
      if (!(condition instanceof Comparison written) || !Conditions.isEquality(written)) {
        return null;
      }
      Comparison equality =
          Conditions.readsAny(written.left(), inner) ? written : written.flipped();
      if (Conditions.readsAny(equality.right(), inner)
          || correlation.isReadBy(equality.left())
          || properties.canFail(equality.left())) {
        return null;
      }
      Column key =
          equality.left() instanceof Column column
              ? column
              : ids.newColumn("key", equality.left().type());
      if (!key.equals(equality.left())) {
        computedKeys.add(new Project.Assignment(key, equality.left()));
      }
      keys.add(key);
      conditions.add(new Comparison(equality.operator(), equality.right(), key));
    }
    return new Partitioned(
        Project.extend(input.plan(), computedKeys), conditions, List.copyOf(keys));
  }
}
