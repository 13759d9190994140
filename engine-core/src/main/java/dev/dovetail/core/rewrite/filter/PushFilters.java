package dev.dovetail.core.rewrite.filter;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.EqualValues;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.ExprCost;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Limit;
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
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Moves each condition as far down as it can go, and so turns a cross product under a WHERE clause
 * into joins over filtered scans.
 *
 * <p>Two kinds of condition are held back. A volatile one stays where it was written. One that can
 * fail never overtakes a condition written before it, nor goes beneath a join that drops rows: in
 * {@code a JOIN b USING (k) WHERE 10 / a.x > 1} the rows with a zero may be just those without a
 * partner. An equality between two tables is the exception, as it has to become a hash key.
 */
public final class PushFilters {
  /** How much work per row a condition may repeat, for passing the projection that does it too. */
  private static final double REPEATED_COST = 40;

  /** The same above a join, where the condition may be all that prevents a cross product. */
  private static final double REPEATED_COST_ABOVE_JOIN = 2_000;

  private final PlanProperties properties;
  private final Cancellation cancellation;
  private int subqueryDepth;

  private record Split(List<Expr> moved, List<Expr> held) {}

  public PushFilters(PlanProperties properties, Cancellation cancellation) {
    this.properties = properties;
    this.cancellation = cancellation;
  }

  public static Plan apply(Plan plan, RewriteContext context) {
    return new PushFilters(context.properties(), context.cancellation()).push(plan, List.of());
  }

  /** The plan with the conditions applied to its output. */
  public Plan push(Plan plan, List<Expr> conditions) {
    cancellation.check();
    return switch (plan) {
      case Scan _, Values _, SharedScan _ -> Filter.of(plan, conditions);
      // A row that a condition rejects may still lead to others in the next round.
      case Limit _, RecursiveUnion _ -> through(plan, conditions, _ -> false);
      case Series series ->
          through(
              plan,
              conditions,
              each -> !each.columns().contains(series.column()) && properties.isMovable(each));
      case Sort _ -> through(plan, conditions, _ -> true);
      case Aggregate aggregate ->
          through(
              plan,
              conditions,
              each -> !aggregate.keys().isEmpty() && keepsGroupsWhole(each, aggregate.keys()));
      case Window window ->
          through(plan, conditions, each -> keepsGroupsWhole(each, window.partition()));
      case Filter filter -> filter(filter, conditions);
      case Project project -> project(project, conditions);
      case UnionAll union -> union(union, conditions);
      case With with ->
          rebuilt(with, push(with.definition(), List.of()), push(with.body(), conditions));
      case Join join ->
          join.kind() == JoinKind.INNER ? innerJoin(join, conditions) : otherJoin(join, conditions);
      case DependentJoin dependent -> dependentJoin(dependent, conditions);
    };
  }

  private static boolean keepsGroupsWhole(Expr condition, List<Column> keys) {
    return Conditions.readsOnly(condition, keys) && !EqualValues.areToldApartBy(condition);
  }

  private Plan through(Plan node, List<Expr> conditions, Predicate<Expr> passes) {
    Split split = split(conditions, passes);
    return Filter.of(node.mapInputs(input -> push(input, split.moved())), split.held());
  }

  private Plan filter(Filter filter, List<Expr> above) {
    List<Expr> conditions = Conditions.concat(filter.conditions(), above);
    // A correlated condition stays high, from where decorrelation can lift it out of its subquery.
    Set<Column> own = subqueryDepth == 0 ? null : new HashSet<>(filter.output());
    Split split = split(conditions, each -> own == null || Conditions.readsOnly(each, own));
    Plan pushed = push(filter.input(), split.moved());
    Plan result =
        pushed instanceof Filter lower
            ? new Filter(lower.input(), Conditions.concat(lower.conditions(), split.held()))
            : Filter.of(pushed, split.held());
    return result instanceof Filter same
            && same.input() == filter.input()
            && same.conditions().equals(filter.conditions())
        ? filter
        : result;
  }

  private Plan project(Project project, List<Expr> conditions) {
    Map<Column, Expr> values = conditions.isEmpty() ? Map.of() : Projections.values(project);
    double allowance = project.input() instanceof Join ? REPEATED_COST_ABOVE_JOIN : REPEATED_COST;
    Split split =
        split(
            conditions,
            each -> {
              Expr inlined = each.substitute(values);
              return inlined == each
                  || (!inlined.isVolatile()
                      && ExprCost.of(inlined) - ExprCost.of(each) <= allowance);
            });
    return Filter.of(
        project.mapInputs(input -> push(input, Conditions.substitute(split.moved(), values))),
        split.held());
  }

  private Plan union(UnionAll union, List<Expr> conditions) {
    List<Plan> inputs = new ArrayList<>();
    for (int i = 0; i < union.inputs().size(); i++) {
      Map<Column, Column> supplied = Projections.pair(union.output(), union.inputColumns().get(i));
      inputs.add(push(union.inputs().get(i), Conditions.substitute(conditions, supplied)));
    }
    return rebuilt(union, inputs.toArray(Plan[]::new));
  }

  private Plan innerJoin(Join join, List<Expr> above) {
    Set<Column> left = new HashSet<>(join.left().output());
    Set<Column> right = new HashSet<>(join.right().output());
    List<Expr> toLeft = new ArrayList<>();
    List<Expr> toRight = new ArrayList<>();
    List<Expr> own = new ArrayList<>();
    List<Expr> held = new ArrayList<>();
    for (Expr written : Conditions.concat(join.conditions(), above)) {
      Expr condition = properties.canFail(written) ? asHashKey(written, join, held) : written;
      if (condition == null || condition.isVolatile()) {
        held.add(written);
      } else if (Conditions.readsOnly(condition, left)) {
        toLeft.add(condition);
      } else if (Conditions.readsOnly(condition, right)) {
        toRight.add(condition);
      } else {
        own.add(condition);
      }
    }
    Join changed = own.equals(join.conditions()) ? join : join.withConditions(own);
    return Filter.of(
        rebuilt(changed, push(join.left(), toLeft), push(join.right(), toRight)), held);
  }

  /**
   * The condition, if it equates the two inputs of this inner join or of one beneath it, and else
   * null. Each operand takes along those of the overtaken conditions that read only its input.
   */
  private @Nullable Expr asHashKey(Expr condition, Plan plan, List<Expr> overtaken) {

    if (!Conditions.isEquality(condition)
        || !(plan instanceof Join join)
        || join.kind() == JoinKind.FULL) {
      return null;
    }
    List<Column> left = join.left().output();
    if (Conditions.readsOnly(condition, left)) {
      return asHashKey(condition, join.left(), overtaken);
    }
    if (join.kind() != JoinKind.INNER) {
      return null;
    }
    if (!Conditions.readsAny(condition, left)) {
      return asHashKey(condition, join.right(), overtaken);
    }
    List<Column> right = join.right().output();
    if (condition.children().stream()
        .anyMatch(side -> Conditions.readsAny(side, left) == Conditions.readsAny(side, right))) {
      return null;
    }
    return condition.mapChildren(
        side -> guarded(side, Conditions.readsAny(side, left) ? left : right, overtaken));
  }

  private Expr guarded(Expr key, List<Column> input, List<Expr> overtaken) {
    List<Expr> guards =
        overtaken.stream()
            .filter(each -> Conditions.readsOnly(each, input) && !each.isVolatile())
            .toList();
    return properties.canFail(key) ? Case.onlyWhere(guards, key) : key;
  }

  /** A WHERE condition can pass to the left input, and an ON condition to the right. */
  private Plan otherJoin(Join join, List<Expr> above) {
    if (join.kind() == JoinKind.FULL) {
      return Filter.of(join.mapInputs(input -> push(input, List.of())), above);
    }
    Set<Column> left = new HashSet<>(join.left().output());
    Set<Column> right = new HashSet<>(join.right().output());
    Split where = splitForLeft(join, above);
    List<Expr> toLeft = new ArrayList<>(where.moved());
    List<Expr> toRight = new ArrayList<>();
    List<Expr> own = new ArrayList<>();
    for (Expr condition : join.conditions()) {
      if (Conditions.readsOnly(condition, right) && properties.isMovable(condition)) {
        toRight.add(condition);
      } else if (join.kind() == JoinKind.SEMI
          && Conditions.readsOnly(condition, left)
          && properties.isMovable(condition)) {
        toLeft.add(condition);
      } else {
        own.add(condition);
      }
    }
    Join changed = own.size() == join.conditions().size() ? join : join.withConditions(own);
    return Filter.of(
        rebuilt(changed, push(join.left(), toLeft), push(join.right(), toRight)), where.held());
  }

  private Plan dependentJoin(DependentJoin dependent, List<Expr> above) {
    Join join = dependent.join();
    Split where = splitForLeft(join, above);
    Plan left = push(join.left(), where.moved());
    subqueryDepth++;
    Plan right = push(join.right(), List.of());
    subqueryDepth--;
    return Filter.of(rebuilt(dependent, left, right), where.held());
  }

  private Split splitForLeft(Join join, List<Expr> conditions) {
    boolean keepsEveryRow = join.kind().keepsUnmatchedLeft() && join.kind() != JoinKind.ANTI;
    Set<Column> left = conditions.isEmpty() ? Set.of() : new HashSet<>(join.left().output());
    Split split = new Split(new ArrayList<>(), new ArrayList<>());
    for (Expr condition : conditions) {
      boolean waits = !(keepsEveryRow && split.held().isEmpty()) && properties.canFail(condition);
      Expr moved = waits ? asHashKey(condition, join.left(), split.held()) : condition;
      if (moved != null && Conditions.readsOnly(moved, left) && !moved.isVolatile()) {
        split.moved().add(moved);
      } else {
        split.held().add(condition);
      }
    }
    return split;
  }

  /** Divides conditions at a node that drops no row that they would have seen. */
  private Split split(List<Expr> conditions, Predicate<Expr> passes) {
    Split split = new Split(new ArrayList<>(), new ArrayList<>());
    for (Expr condition : conditions) {
      boolean moves =
          passes.test(condition)
              && !condition.isVolatile()
              && (split.held().isEmpty() || !properties.canFail(condition));
      (moves ? split.moved() : split.held()).add(condition);
    }
    return split;
  }

  private static Plan rebuilt(Plan node, Plan... inputs) {
    List<Plan> before = node.inputs();
    for (int i = 0; i < inputs.length; i++) {
      if (inputs[i] != before.get(i)) {
        return node.withInputs(List.of(inputs));
      }
    }
    return node;
  }
}
