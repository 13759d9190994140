package dev.dovetail.core.joinorder;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.estimate.FilterSampler;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.settings.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A plan's join graph, and every order that the graph's legality test allows. */
final class SearchSpace {
  final JoinGraph graph;
  final CostModel model;
  private final Map<Long, List<JoinTree>> orders = new HashMap<>();

  SearchSpace(Plan plan) {
    this(plan, false);
  }

  SearchSpace(Plan plan, boolean innerOnly) {
    graph =
        new JoinGraph(
            new WrittenTree(plan, innerOnly, new PlanProperties(), relation -> relation),
            new Cancellation());
    model =
        new CostModel(
            graph,
            new CardinalityEstimator(FilterSampler.NONE, new PlanProperties()),
            Settings.DEFAULT);
  }

  /** A join and its mirror image count as one. */
  List<JoinTree> orders() {
    return ordersOf((1L << graph.size()) - 1);
  }

  Plan planOf(JoinTree order) {
    return PlanBuilder.build(graph, model, order);
  }

  private List<JoinTree> ordersOf(long set) {
    if (Long.bitCount(set) == 1) {
      return List.of(model.leaf(Long.numberOfTrailingZeros(set)));
    }
    if (orders.containsKey(set)) {
      return orders.get(set);
    }
    List<JoinTree> found = new ArrayList<>();
    long rest = set & (set - 1);
    for (long half = rest; half != 0; half = (half - 1) & rest) {
      if (graph.mayJoin(RelationSet.ofMask(half), RelationSet.ofMask(set ^ half))) {
        for (JoinTree a : ordersOf(half)) {
          ordersOf(set ^ half).forEach(b -> found.add(model.join(a, b)));
        }
      }
    }
    orders.put(set, found);
    return found;
  }
}
