package dev.dovetail.core.joinorder;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * Turns an order of joins back into a plan, putting each edge at the lowest place that it can go.
 */
final class PlanBuilder {
  private final JoinGraph graph;
  private final CostModel model;
  private final BiConsumer<JoinTree, Plan> listener;
  private int edgesPlaced;

  private PlanBuilder(JoinGraph graph, CostModel model, BiConsumer<JoinTree, Plan> listener) {
    this.graph = graph;
    this.model = model;
    this.listener = listener;
  }

  static Plan build(JoinGraph graph, CostModel model, JoinTree tree) {
    return build(graph, model, tree, (_, _) -> {});
  }

  /**
   * @param listener is given each subtree with its plan, inputs first
   */
  static Plan build(
      JoinGraph graph, CostModel model, JoinTree tree, BiConsumer<JoinTree, Plan> listener) {
    PlanBuilder builder = new PlanBuilder(graph, model, listener);
    Plan plan = builder.planOf(tree);
    if (tree.relations().size() == graph.size() && builder.edgesPlaced != graph.edges().size()) {
      throw new AssertionError("a join or condition was lost or repeated in " + tree);
    }
    return plan;
  }

  private Plan planOf(JoinTree tree) {
    Plan plan =
        switch (tree) {
          case JoinTree.Leaf leaf -> {
            List<Edge> due = place(edge -> edge.required().isWithin(leaf.relations()));
            yield Filter.of(graph.written().relations().get(leaf.relation()), conditionsOf(due));
          }
          case JoinTree.Branch join -> planOf(join);
        };
    listener.accept(tree, plan);
    return plan;
  }

  private Plan planOf(JoinTree.Branch join) {
    Plan left = planOf(join.left());
    Plan right = planOf(join.right());
    RelationSet a = join.left().relations();
    RelationSet b = join.right().relations();
    List<Edge> due = place(edge -> edge.isInner() && edge.isDueAt(a, b));
    Edge nonInner = graph.nonInnerJoinOf(a, b);
    if (nonInner == null) {
      return new Join(JoinKind.INNER, left, right, conditionsOf(largestKeysFirst(due)));
    }
    // Inner conditions that fall due here remove rows, which an outer join's ON would not.
    edgesPlaced++;
    List<Plan> inputs = nonInner.left().isWithin(a) ? List.of(left, right) : List.of(right, left);
    return Filter.of(nonInner.operator().node().withInputs(inputs), conditionsOf(due));
  }

  private List<Edge> place(Predicate<Edge> isDue) {
    List<Edge> due = new ArrayList<>();
    for (Edge edge : graph.edges()) {
      if (isDue.test(edge)) {
        due.add(edge);
      }
    }
    edgesPlaced += due.size();
    return due;
  }

  /**
   * Of equalities that imply each other, a later pass keeps the first. That should be the one
   * between the largest relations, as a join filter does the most good there.
   */
  private List<Edge> largestKeysFirst(List<Edge> due) {
    due.sort(Comparator.comparingDouble(edge -> -rowsEquatedBy(edge)));
    return due;
  }

  /** The product of the sizes of the relations whose columns an edge equates; 0 for other edges. */
  private double rowsEquatedBy(Edge edge) {
    RelationSet named = edge.named();
    if (named.size() == 2
        && !edge.conditions().isEmpty()
        && edge.conditions().getFirst() instanceof Comparison(var operator, Column _, Column _)
        && operator == Comparison.Operator.EQUAL) {
      Cardinalities rows = model.cardinalities();
      return rows.ofRelation(named.first()) * rows.ofRelation(named.next(named.first() + 1));
    }
    return 0;
  }

  private static List<Expr> conditionsOf(List<Edge> edges) {
    List<Expr> conditions = new ArrayList<>();
    edges.forEach(edge -> conditions.addAll(edge.conditions()));
    return conditions;
  }
}
