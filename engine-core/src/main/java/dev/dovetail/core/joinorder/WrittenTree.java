package dev.dovetail.core.joinorder;

import dev.dovetail.core.estimate.Conjunction;
import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.ExprCost;
import dev.dovetail.core.expr.NullRejection;
import dev.dovetail.core.expr.Or;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.properties.PlanProperties;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The joins that can be reordered together, as the query has them. The tree's leaves are its
 * relations: whatever is not a join, and the joins that must stay where they are.
 */
final class WrittenTree {
  private static final double COSTLY = 50;

  private final boolean innerOnly;
  private final PlanProperties properties;
  private final UnaryOperator<Plan> prepareRelation;
  private final List<Plan> relations = new ArrayList<>();
  private final List<Plan> unprepared = new ArrayList<>();
  private final List<JoinOperator> operators = new ArrayList<>();
  private final Map<Column, Integer> owners = new HashMap<>();
  private @Nullable Wording wording;

  /**
   * @param innerOnly makes every other kind of join a barrier
   * @param prepareRelation is applied to each leaf, to reorder the joins within it
   */
  WrittenTree(
      Plan root,
      boolean innerOnly,
      PlanProperties properties,
      UnaryOperator<Plan> prepareRelation) {
    this.innerOnly = innerOnly;
    this.properties = properties;
    this.prepareRelation = prepareRelation;
    add(root);
  }

  /**
   * Whether a node is a join that may move, or a filter on one. A volatile condition must see the
   * very rows that it was written for, and so must a filter that can fail, and a scalar subquery's
   * check for a second match.
   */
  static boolean isMovable(Plan plan, boolean innerOnly, PlanProperties properties) {
    return switch (plan) {
      case Join join ->
          (innerOnly ? join.kind() == JoinKind.INNER : join.kind() != JoinKind.SINGLE)
              && !isGate(join)
              && expressionsOf(join).stream().noneMatch(Expr::isVolatile);
      case Filter filter ->
          isMovable(filter.input(), innerOnly, properties)
              && filter.conditions().stream().allMatch(properties::isMovable);
      default -> false;
    };
  }

  /** Whether the join passes all of one relation or none, and so guards whatever reads it. */
  private static boolean isGate(Join join) {
    return join.kind() == JoinKind.SEMI
        && join.conditions().isEmpty()
        && (!(join.left() instanceof Join beneath) || isGate(beneath));
  }

  List<Plan> relations() {
    return relations;
  }

  /** Names the relations as they were written, so that no name depends on an order within. */
  Wording wording() {
    if (wording == null) {
      wording = new Wording(unprepared);
    }
    return wording;
  }

  /** Each operator comes after all those beneath it. */
  List<JoinOperator> operators() {
    return operators;
  }

  /** The relations that one condition of an inner join or a filter must wait for. */
  RelationSet neededBy(Expr condition, Plan node, RelationSet beneath) {
    if (isPinned(condition, node)) {
      return beneath;
    }
    RelationSet needed = relationsOf(List.of(condition));
    for (Expr operand : condition.children()) {
      if (node instanceof Join && properties.canFail(operand)) {
        needed = needed.union(withFilteringJoins(relationsOf(List.of(operand)), beneath));
      }
    }
    return needed;
  }

  /**
   * Adds the relations that were joined with the given ones in a way that drops rows. A hash key
   * that can fail waits for these, but for no others, which could force a cross product.
   */
  private RelationSet withFilteringJoins(RelationSet given, RelationSet beneath) {
    List<RelationSet> links = new ArrayList<>();
    for (JoinOperator operator : operators) {
      RelationSet inputs = operator.left().union(operator.right());
      if (inputs.isWithin(beneath) && !inputs.equals(beneath) && !operator.kind().padsRight()) {
        operator.conditions().forEach(each -> links.add(relationsOf(List.of(each))));
      }
    }
    RelationSet joined = given;
    for (RelationSet before = RelationSet.EMPTY; !joined.equals(before); ) {
      before = joined;
      for (RelationSet link : links) {
        joined = link.overlaps(joined) ? joined.union(link) : joined;
      }
    }
    return joined;
  }

  /**
   * Whether a condition must not be moved to where it would see more rows than it does now. A join
   * beneath it may be what keeps it from dividing by zero, or what makes it affordable. An inner
   * join's equality is not pinned whole, since that could force a cross product.
   */
  private boolean isPinned(Expr condition, Plan node) {
    if (node instanceof Filter filter) {
      // Only an outer join stops a filter that cannot fail from being pushed further down.
      return !(filter.input() instanceof Join join && join.kind() != JoinKind.INNER)
          || ExprCost.of(condition) > COSTLY;
    }
    boolean isKey =
        node instanceof Join join
            && join.kind() == JoinKind.INNER
            && condition instanceof Comparison comparison
            && comparison.operator() == Comparison.Operator.EQUAL
            && !comparison.left().columns().isEmpty()
            && !comparison.right().columns().isEmpty();
    return !isKey && properties.canFail(condition);
  }

  private RelationSet neededBy(List<Expr> conditions, Plan node, RelationSet beneath) {
    return conditions.stream().anyMatch(condition -> isPinned(condition, node))
        ? beneath
        : relationsOf(conditions);
  }

  /** Whether the executor can find the pairs that pass a condition without testing them all. */
  boolean isSearchable(Expr condition) {
    if (condition instanceof Or or) {
      return or.children().stream()
          .allMatch(branch ->
              And.termsOf(branch).stream()
                  .anyMatch(term -> Conjunction.asEquality(term) != null && isSearchable(term)));
    }
    Comparison comparison =
        condition instanceof Comparison plain && plain.operator().isInequality()
            ? plain
            : Conjunction.asEquality(condition);
    if (comparison == null) {
      return false;
    }
    RelationSet left = relationsOf(List.of(comparison.left()));
    RelationSet right = relationsOf(List.of(comparison.right()));
    return !left.isEmpty() && !right.isEmpty() && !left.overlaps(right);
  }

  private RelationSet relationsOf(List<Expr> expressions) {
    RelationSet named = RelationSet.EMPTY;
    for (Column column : columnsOf(expressions)) {
      Integer owner = owners.get(column);
      if (owner != null) {
        named = named.union(RelationSet.of(owner));
      }
    }
    return named;
  }

  private RelationSet add(Plan plan) {
    if (!isMovable(plan, innerOnly, properties)) {
      int relation = relations.size();
      unprepared.add(plan);
      relations.add(prepareRelation.apply(plan));
      plan.output().forEach(column -> owners.put(column, relation));
      return RelationSet.of(relation);
    }
    RelationSet left = add(plan.inputs().getFirst());
    if (!(plan instanceof Join join)) {
      List<Expr> conditions = ((Filter) plan).conditions();
      RelationSet named = neededBy(conditions, plan, left);
      operators.add(
          new JoinOperator(
              plan, JoinKind.INNER, conditions, left, RelationSet.EMPTY, named, false, false));
      return left;
    }
    RelationSet right = add(join.right());
    if (join.mark() != null) {
      // Whatever reads the mark then waits for its join, like a reader of a left join's right side.
      owners.put(join.mark().column(), right.first());
    }
    RelationSet named = neededBy(expressionsOf(join), join, left.union(right));
    operators.add(
        new JoinOperator(
            join,
            join.kind(),
            join.conditions(),
            left,
            right,
            named,
            isStrict(join, left),
            isStrict(join, right)));
    return left.union(right);
  }

  /** Only the properties of outer joins depend on this, so it is not worked out for others. */
  private boolean isStrict(Join join, RelationSet input) {
    if (!join.kind().padsRight()) {
      return false;
    }
    Set<Column> allNull = columnsOf(join.conditions());
    allNull.removeIf(column -> !relationsOf(List.of(column)).overlaps(input));
    return NullRejection.isStrict(And.of(join.conditions()), allNull);
  }

  static List<Expr> expressionsOf(Join join) {
    Join.Mark mark = join.mark();
    return mark == null
        ? join.conditions()
        : Stream.concat(join.conditions().stream(), Stream.of(mark.test())).toList();
  }

  private static Set<Column> columnsOf(List<Expr> expressions) {
    Set<Column> columns = new HashSet<>();
    expressions.forEach(expression -> expression.collectColumns(columns));
    return columns;
  }
}
