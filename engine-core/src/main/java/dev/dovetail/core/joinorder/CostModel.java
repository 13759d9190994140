package dev.dovetail.core.joinorder;

import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.estimate.Conjunction;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The rows of any set of relations, and the cost of any join of two sets.
 *
 * <p>A set's rows are a product with a factor for each relation and each edge within it, so they do
 * not depend on the plan that makes the set. The cheapest plan for a set is then made of the
 * cheapest plans for its halves, and dynamic programming is exact.
 *
 * <p>A join costs the rows that it outputs, plus twice its smaller input. The executor builds a
 * hash table of that input whatever the kind of join, and a built row costs about three times as
 * much as a probing one. Probing a table is free here: every order scans every table, and join
 * filters drop most rows without a partner at the scan.
 */
final class CostModel {
  private static final double BUILD_SURCHARGE = 2;
  private static final double MOST_LOG_ROWS = Math.log(CardinalityEstimator.MOST_ROWS);

  private final JoinGraph graph;
  private final double[] logRows;
  private final Conjunction conditions;
  private final RelationSet[] requiredByCondition;
  private final boolean[] applied;
  private final List<Factor> nonInnerFactors = new ArrayList<>();

  /** A join that is not inner, as the ratio of its rows to its inputs' cross product. */
  private record Factor(RelationSet required, double log) {}

  CostModel(JoinGraph graph, CardinalityEstimator estimator) {
    this.graph = graph;
    List<Plan> relations = graph.written().relations();
    logRows = new double[relations.size()];
    Arrays.setAll(logRows, i -> Math.log(estimator.rows(relations.get(i))));

    List<Expr> innerConditions = new ArrayList<>();
    List<RelationSet> required = new ArrayList<>();
    for (Edge edge : graph.edges()) {
      if (edge.isInner() && !edge.conditions().isEmpty()) {
        innerConditions.add(edge.conditions().getFirst());
        required.add(edge.required());
      }
    }
    conditions = estimator.conjunction(relations, innerConditions);
    requiredByCondition = required.toArray(RelationSet[]::new);
    applied = new boolean[requiredByCondition.length];

    for (Edge edge : graph.edges()) {
      if (!edge.isInner()) {
        double left = Math.exp(boundedLogRows(edge.left()));
        double right = Math.exp(boundedLogRows(edge.right()));
        double joined = estimator.joinRows((Join) edge.operator().node(), left, right);
        double ratio = Math.max(joined / left / right, Double.MIN_NORMAL);
        nonInnerFactors.add(new Factor(edge.required(), Math.log(ratio)));
      }
    }
  }

  /** What one join adds to the cost of its inputs. */
  static double joinCost(double leftRows, double rightRows, double outputRows) {
    return outputRows + BUILD_SURCHARGE * Math.min(leftRows, rightRows);
  }

  /** At least one. Allocates nothing. */
  double rows(RelationSet set) {
    return Math.max(1, Math.exp(boundedLogRows(set)));
  }

  /** Before any condition of the graph is applied. */
  double relationRows(int relation) {
    return Math.exp(logRows[relation]);
  }

  JoinTree leaf(int relation) {
    RelationSet set = RelationSet.of(relation);
    return new JoinTree.Leaf(set, rows(set));
  }

  /** The join of two trees, given in either order. */
  JoinTree.Branch join(JoinTree a, JoinTree b) {
    Edge operator = graph.nonInnerJoinOf(a.relations(), b.relations());
    boolean inOrder =
        operator == null ? a.rows() >= b.rows() : operator.left().isWithin(a.relations());
    JoinKind kind = operator == null ? JoinKind.INNER : operator.operator().kind();
    return inOrder ? join(kind, a, b) : join(kind, b, a);
  }

  /** The order that the query has. */
  JoinTree writtenOrder() {
    JoinTree[] startingAt = new JoinTree[graph.size()];
    Arrays.setAll(startingAt, this::leaf);
    for (JoinOperator operator : graph.written().operators()) {
      if (!operator.isFilter()) {
        int left = operator.left().first();
        startingAt[left] =
            join(operator.kind(), startingAt[left], startingAt[operator.right().first()]);
      }
    }
    return startingAt[0];
  }

  private JoinTree.Branch join(JoinKind kind, JoinTree left, JoinTree right) {
    RelationSet relations = left.relations().union(right.relations());
    double rows = rows(relations);
    double cost = left.cost() + right.cost() + joinCost(left.rows(), right.rows(), rows);
    return new JoinTree.Branch(kind, left, right, relations, rows, cost);
  }

  /** In logarithms, since the cross product of 64 tables is too large for a double. */
  private double boundedLogRows(RelationSet set) {
    double log = 0;
    for (int relation = set.first(); relation >= 0; relation = set.next(relation + 1)) {
      log += logRows[relation];
    }
    for (int i = 0; i < applied.length; i++) {
      applied[i] = requiredByCondition[i].isWithin(set);
    }
    log += conditions.logSelectivity(applied);
    for (int i = 0; i < nonInnerFactors.size(); i++) {
      Factor factor = nonInnerFactors.get(i);
      log += factor.required().isWithin(set) ? factor.log() : 0;
    }
    return Math.clamp(log, -MOST_LOG_ROWS, MOST_LOG_ROWS);
  }
}
