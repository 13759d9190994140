package dev.dovetail.core.joinorder;

import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.settings.JoinFilters;
import dev.dovetail.core.settings.Settings;
import java.util.Arrays;
import java.util.List;

/**
 * The cost of any join of two sets of relations.
 *
 * <p>A join pays for each row that it builds on, looks up and outputs. The unit is one row of
 * output, about 4 ns, and the weights are measured: see docs/join-order.md. Building and looking up
 * take longer for a wide key, and for a table that is too large for the processor's cache. Scans
 * are free, since every order has the same ones.
 */
final class CostModel {
  /** In a hash table of this many rows, half of the accesses miss the cache. */
  private static final double HALF_CACHED_ROWS = 250_000;

  /** An access that misses the cache takes this many times longer than one that does not. */
  private static final double MISS_PENALTY = 3;

  private final JoinGraph graph;
  private final Links links;
  private final boolean filtered;
  private final Cardinalities cardinalities;
  private final double buildWeight;
  private final double probeWeight;
  private final double outputWeight;

  CostModel(JoinGraph graph, CardinalityEstimator estimator, Settings settings) {
    this.graph = graph;
    cardinalities = new Cardinalities(graph, estimator);
    links = new Links(graph);
    filtered = settings.joinFilters() != JoinFilters.OFF;
    buildWeight = settings.costBuild();
    probeWeight = settings.costProbe();
    outputWeight = settings.costOutput();
  }

  Cardinalities cardinalities() {
    return cardinalities;
  }

  Links links() {
    return links;
  }

  /**
   * What one join adds to the cost of its inputs.
   *
   * @param shared the {@link Links} that the inputs have in common
   */
  double joinCost(double probeRows, double buildRows, double outputRows, long shared) {
    double everyPair = buildWeight * buildRows + probeWeight * probeRows * buildRows;
    if (shared == 0) {
      return outputWeight * outputRows + everyPair;
    }
    // A join filter drops the rows without a partner at their scan.
    double lookups = filtered && links.hasKey(shared) ? Math.min(probeRows, outputRows) : probeRows;
    double missShare = buildRows / (buildRows + HALF_CACHED_ROWS);
    double indexed =
        (buildWeight * buildRows + probeWeight * lookups)
            * links.effort(shared)
            * (1 + MISS_PENALTY * missShare);
    return outputWeight * outputRows
        + (links.hasKey(shared) ? indexed : Math.min(indexed, everyPair));
  }

  /**
   * What a join costs beyond what no order can avoid. Without join filters, every row of a relation
   * is at least looked up once, so greedy gains nothing by putting a large table off.
   */
  double avoidableCost(JoinTree.Branch join) {
    double cost = ownCost(join.probe(), join.build(), join.rows());
    for (JoinTree input : List.of(join.left(), join.right())) {
      cost -= !filtered && input instanceof JoinTree.Leaf ? probeWeight * input.rows() : 0;
    }
    return cost;
  }

  private double ownCost(JoinTree probe, JoinTree build, double rows) {
    return joinCost(
        probe.rows(),
        build.rows(),
        rows,
        links.of(probe.relations()) & links.of(build.relations()));
  }

  /** A join builds on its smaller input, but in a left-deep plan always on a single relation. */
  boolean buildsFirst(
      double firstRows, int firstRelations, double secondRows, int secondRelations) {
    return graph.isLeftDeep() && firstRelations != secondRelations
        ? firstRelations == 1
        : firstRows < secondRows;
  }

  JoinTree leaf(int relation) {
    RelationSet set = RelationSet.of(relation);
    return new JoinTree.Leaf(set, cardinalities.of(set));
  }

  /** The join of two trees, given in either order. */
  JoinTree.Branch join(JoinTree a, JoinTree b) {
    return buildsFirst(a, b) ? joinBuildingSecond(b, a) : joinBuildingSecond(a, b);
  }

  JoinTree.Branch joinBuildingSecond(JoinTree probe, JoinTree build) {
    Edge operator = graph.nonInnerJoinOf(probe.relations(), build.relations());
    if (operator == null) {
      return join(JoinKind.INNER, probe, build, false);
    }
    JoinKind kind = operator.operator().kind();
    return operator.left().isWithin(probe.relations())
        ? join(kind, probe, build, false)
        : join(kind, build, probe, true);
  }

  /** The order that the query has. */
  JoinTree writtenOrder() {
    JoinTree[] startingAt = new JoinTree[graph.size()];
    Arrays.setAll(startingAt, this::leaf);
    for (JoinOperator operator : graph.written().operators()) {
      if (!operator.isFilter()) {
        JoinTree left = startingAt[operator.left().first()];
        JoinTree right = startingAt[operator.right().first()];
        startingAt[operator.left().first()] =
            join(operator.kind(), left, right, buildsFirst(left, right));
      }
    }
    return startingAt[0];
  }

  private boolean buildsFirst(JoinTree a, JoinTree b) {
    return buildsFirst(a.rows(), a.relations().size(), b.rows(), b.relations().size());
  }

  private JoinTree.Branch join(JoinKind kind, JoinTree left, JoinTree right, boolean buildsLeft) {
    RelationSet relations = left.relations().union(right.relations());
    double rows = cardinalities.of(relations);
    double own = buildsLeft ? ownCost(right, left, rows) : ownCost(left, right, rows);
    return new JoinTree.Branch(
        kind, left, right, buildsLeft, relations, rows, left.cost() + right.cost() + own);
  }
}
