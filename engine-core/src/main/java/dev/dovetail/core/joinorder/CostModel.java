package dev.dovetail.core.joinorder;

import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.settings.Settings;
import java.util.Arrays;

/**
 * The cost of any join of two sets of relations.
 *
 * <p>A join costs the rows that it outputs, plus twice its smaller input. The executor builds a
 * hash table of that input whatever the kind of join, and a built row costs about three times as
 * much as a probing one. Probing a table is free here: every order scans every table, and join
 * filters drop most rows without a partner at the scan.
 */
final class CostModel {
  private final JoinGraph graph;
  private final Cardinalities cardinalities;
  private final double buildWeight;
  private final double probeWeight;
  private final double outputWeight;

  CostModel(JoinGraph graph, CardinalityEstimator estimator, Settings settings) {
    this.graph = graph;
    cardinalities = new Cardinalities(graph, estimator);
    buildWeight = settings.costBuild();
    probeWeight = settings.costProbe();
    outputWeight = settings.costOutput();
  }

  Cardinalities cardinalities() {
    return cardinalities;
  }

  /** What one join adds to the cost of its inputs. */
  double joinCost(double probeRows, double buildRows, double outputRows) {
    return outputWeight * outputRows + buildWeight * buildRows + probeWeight * probeRows;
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
    double own =
        joinCost((buildsLeft ? right : left).rows(), (buildsLeft ? left : right).rows(), rows);
    return new JoinTree.Branch(
        kind, left, right, buildsLeft, relations, rows, left.cost() + right.cost() + own);
  }
}
