package dev.dovetail.core.joinorder;

import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.estimate.Conjunction;
import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The rows of any set of a graph's relations.
 *
 * <p>They are a product with a factor for each relation and each edge within the set, so they do
 * not depend on the plan that makes it. The cheapest plan for a set is then made of the cheapest
 * plans for its halves, and dynamic programming is exact.
 */
final class Cardinalities {
  /** Looking at every two edges takes too long beyond this. */
  private static final int MOST_PAIRED_EDGES = 64;

  private static final double MOST_LOG_ROWS = Math.log(CardinalityEstimator.MOST_ROWS);

  /** Multiplies the rows of every set that holds the required relations. */
  private record Factor(RelationSet required, double log) {}

  /** A condition of an inner join, with its number in the conjunction. */
  private record Condition(int number, RelationSet required) {}

  private final double[] logRows;
  private final Conjunction conjunction;

  /** Each condition is under its first relation, so that a set looks only at its own. */
  private final List<List<Condition>> conditionsAt = new ArrayList<>();

  private final int[] applied;
  private final List<Factor> factors = new ArrayList<>();
  private final Map<RelationSet, Double> counts = new HashMap<>();
  private @Nullable ToDoubleFunction<RelationSet> counter;
  private boolean overridden;

  Cardinalities(JoinGraph graph, CardinalityEstimator estimator) {
    List<Plan> relations = graph.written().relations();
    logRows = new double[relations.size()];
    Arrays.setAll(logRows, i -> Math.log(estimator.rows(relations.get(i))));
    relations.forEach(_ -> conditionsAt.add(new ArrayList<>()));

    List<Expr> conditions = new ArrayList<>();
    for (Edge edge : graph.edges()) {
      if (edge.isInner() && !edge.conditions().isEmpty()) {
        conditionsAt
            .get(edge.required().first())
            .add(new Condition(conditions.size(), edge.required()));
        conditions.add(edge.conditions().getFirst());
      }
    }
    conjunction = estimator.conjunction(relations, conditions);
    applied = new int[conditions.size()];

    // Any other join is the ratio of its rows to its inputs' cross product.
    for (Edge edge : graph.edges()) {
      if (!edge.isInner()) {
        double left = Math.exp(logRowsOf(edge.left()));
        double right = Math.exp(logRowsOf(edge.right()));
        double joined = estimator.joinRows((Join) edge.operator().node(), left, right);
        double ratio = Math.max(joined / left / right, Double.MIN_NORMAL);
        factors.add(new Factor(edge.required(), Math.log(ratio)));
      }
    }
    if (graph.edges().size() <= MOST_PAIRED_EDGES) {
      graph.edges().stream()
          .filter(edge -> edge.isInner() && edge.isSimple())
          .forEach(edge -> addEffectOnKeys(edge, graph, estimator));
    }
  }

  /**
   * The few days that another join picks from a calendar match more facts than any few days would.
   *
   * @param edge may join such a dimension with the facts
   */
  private void addEffectOnKeys(Edge edge, JoinGraph graph, CardinalityEstimator estimator) {
    boolean leftIsSmaller = logRows[edge.left().first()] < logRows[edge.right().first()];
    RelationSet dimension = leftIsSmaller ? edge.left() : edge.right();
    List<Plan> relations = graph.written().relations();
    Plan whole = relations.get(dimension.first());
    Plan facts = relations.get((leftIsSmaller ? edge.right() : edge.left()).first());
    for (Edge other : graph.edges()) {
      if (other.isSimple()
          && other.required().overlaps(dimension)
          && picksFew(other, dimension, edge)) {
        Plan picker =
            relations.get((other.left().equals(dimension) ? other.right() : other.left()).first());
        Plan picked = new Join(other.operator().kind(), whole, picker, other.conditions());
        double ratio =
            estimator.pairSelectivity(new Join(JoinKind.INNER, picked, facts, edge.conditions()))
                / estimator.pairSelectivity(
                    new Join(JoinKind.INNER, whole, facts, edge.conditions()));
        if (ratio > 2) {
          factors.add(new Factor(other.required().union(edge.required()), Math.log(ratio)));
          return;
        }
      }
    }
  }

  /** Whether a join keeps under a tenth of a dimension, and by other columns than an edge reads. */
  private boolean picksFew(Edge join, RelationSet dimension, Edge edge) {
    return (join.isInner()
            || (join.operator().kind() == JoinKind.SEMI && join.left().equals(dimension)))
        && !join.required().equals(edge.required())
        && logRowsOf(join.required()) < logRows[dimension.first()] - Math.log(10)
        && Collections.disjoint(
            And.of(join.conditions()).columns(), And.of(edge.conditions()).columns());
  }

  /** Changes the rows of the hinted sets, and in proportion those of the sets that hold them. */
  void apply(Map<RelationSet, Hint.Rows> hints) {
    if (hints.isEmpty()) {
      return;
    }
    overridden = true;
    for (RelationSet set :
        hints.keySet().stream().sorted(Comparator.comparingInt(RelationSet::size)).toList()) {
      double hinted = Math.max(1, Objects.requireNonNull(hints.get(set)).applyTo(of(set)));
      factors.add(new Factor(set, Math.log(hinted) - logRowsOf(set)));
      counts.put(set, Math.min(hinted, CardinalityEstimator.MOST_ROWS));
    }
  }

  /** Takes each set's rows from the counter, unless that gives NaN. */
  void countWith(@Nullable ToDoubleFunction<RelationSet> changed) {
    counter = changed;
    overridden = true;
  }

  /** Whether some set's rows are not the estimator's. */
  boolean isOverridden() {
    return overridden;
  }

  /** At least one. */
  double of(RelationSet set) {
    if (overridden) {
      Double count = counts.get(set);
      if (count == null && counter != null) {
        // The caller may reuse its set.
        RelationSet copy = set.union(RelationSet.EMPTY);
        count = counter.applyAsDouble(copy);
        counts.put(copy, count);
      }
      if (count != null && !count.isNaN()) {
        return Math.max(1, count);
      }
    }
    return Math.max(1, Math.exp(logRowsOf(set)));
  }

  /** Before any condition of the graph is applied. */
  double ofRelation(int relation) {
    return Math.exp(logRows[relation]);
  }

  /** In logarithms, since the cross product of 64 tables is too large for a double. */
  private double logRowsOf(RelationSet set) {
    double log = 0;
    int count = 0;
    for (int relation = set.first(); relation >= 0; relation = set.next(relation + 1)) {
      log += logRows[relation];
      List<Condition> conditions = conditionsAt.get(relation);
      for (int i = 0; i < conditions.size(); i++) {
        if (conditions.get(i).required().isWithin(set)) {
          applied[count++] = conditions.get(i).number();
        }
      }
    }
    log += conjunction.logSelectivity(applied, count);
    for (int i = 0; i < factors.size(); i++) {
      Factor factor = factors.get(i);
      log += factor.required().isWithin(set) ? factor.log() : 0;
    }
    return Math.clamp(log, -MOST_LOG_ROWS, MOST_LOG_ROWS);
  }
}
