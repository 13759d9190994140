package dev.dovetail.core.joinorder;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Turns an order of joins back into a plan, putting each edge at the lowest place that it can go.
 */
final class PlanBuilder {
  private final JoinGraph graph;
  private final CostModel model;
  private int edgesPlaced;

  /** Union-find over the columns that the joins built so far have made equal. */
  private final Map<Expr, Expr> equalTo = new HashMap<>();

  private PlanBuilder(JoinGraph graph, CostModel model) {
    this.graph = graph;
    this.model = model;
  }

  static Plan build(JoinGraph graph, CostModel model, JoinTree tree) {
    PlanBuilder builder = new PlanBuilder(graph, model);
    Plan plan = builder.planOf(tree);
    if (builder.edgesPlaced != graph.edges().size()) {
      throw new AssertionError("a join or condition was lost or repeated in " + tree);
    }
    return plan;
  }

  private Plan planOf(JoinTree tree) {
    return switch (tree) {
      case JoinTree.Leaf leaf -> {
        List<Edge> due = place(edge -> edge.required().isWithin(leaf.relations()));
        yield Filter.of(graph.written().relations().get(leaf.relation()), conditionsOf(due));
      }
      case JoinTree.Branch join -> planOf(join);
    };
  }

  private Plan planOf(JoinTree.Branch join) {
    Plan left = planOf(join.left());
    Plan right = planOf(join.right());
    RelationSet a = join.left().relations();
    RelationSet b = join.right().relations();
    List<Edge> due = place(edge -> edge.isInner() && edge.isDueAt(a, b));
    Edge nonInner = graph.nonInnerJoinOf(a, b);
    if (nonInner == null) {
      return new Join(JoinKind.INNER, left, right, conditionsOf(withoutImplied(due, a)));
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
   * Once {@code a = b} holds in one input, {@code a = c} implies {@code b = c}, and hashing both
   * would only widen the key. The equality between the largest relations stays, as a join filter
   * does the most good there.
   */
  private List<Edge> withoutImplied(List<Edge> due, RelationSet left) {
    List<Edge> equalities = new ArrayList<>();
    for (Edge edge : due) {
      if (equatesColumns(edge) && edge.named().overlaps(left) && !edge.named().isWithin(left)) {
        equalities.add(edge);
      }
    }
    equalities.sort(Comparator.comparingDouble(edge -> -rowsNamedBy(edge)));
    Set<Edge> implied = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Edge edge : equalities) {
      List<Expr> columns = edge.conditions().getFirst().children();
      Expr first = representative(columns.getFirst());
      Expr second = representative(columns.getLast());
      if (first.equals(second)) {
        implied.add(edge);
      } else {
        equalTo.put(first, second);
      }
    }
    return implied.isEmpty() ? due : due.stream().filter(edge -> !implied.contains(edge)).toList();
  }

  private double rowsNamedBy(Edge equality) {
    int first = equality.named().first();
    return model.relationRows(first) * model.relationRows(equality.named().next(first + 1));
  }

  private static boolean equatesColumns(Edge edge) {
    return !edge.conditions().isEmpty()
        && edge.conditions().getFirst() instanceof Comparison(var operator, Column _, Column _)
        && operator == Comparison.Operator.EQUAL;
  }

  private Expr representative(Expr column) {
    Expr at = column;
    for (Expr next = equalTo.get(at); next != null; next = equalTo.get(at)) {
      at = next;
    }
    return at;
  }

  private static List<Expr> conditionsOf(List<Edge> edges) {
    List<Expr> conditions = new ArrayList<>();
    edges.forEach(edge -> conditions.addAll(edge.conditions()));
    return conditions;
  }
}
