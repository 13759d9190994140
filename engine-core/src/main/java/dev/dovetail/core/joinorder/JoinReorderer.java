package dev.dovetail.core.joinorder;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.settings.JoinOrder;
import dev.dovetail.core.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reorders every tree of joins in a plan, innermost first. The result has the same rows and
 * columns, though the columns may come in another order.
 */
public final class JoinReorderer {
  /** Under {@code auto}, DPsub takes graphs up to this size, and DPhyp the larger ones. */
  private static final int AUTO_DPSUB_RELATIONS = 12;

  /** Enough for every query of the Join Order Benchmark, and spent in some tens of milliseconds. */
  private static final long DPHYP_BUDGET = 600_000;

  private record Choice(JoinSearch.Algorithm algorithm, JoinTree tree, long plansConsidered) {
    Choice(JoinSearch.Algorithm algorithm, PlanTable table) {
      this(algorithm, table.bestOrWritten(), table.joinsCosted());
    }
  }

  private final JoinOrder mode;
  private final boolean innerOnly;
  private final PlanProperties properties;
  private final CardinalityEstimator estimator;
  private final Cancellation cancellation;
  private final List<JoinSearch> searches = new ArrayList<>();

  public JoinReorderer(
      Settings settings,
      PlanProperties properties,
      CardinalityEstimator estimator,
      Cancellation cancellation) {
    this.mode = settings.joinOrder();
    this.innerOnly = !settings.conflictDetector();
    this.properties = properties;
    this.estimator = estimator;
    this.cancellation = cancellation;
  }

  public Plan reorder(Plan plan) {
    if (!WrittenTree.isMovable(plan, innerOnly, properties)) {
      return plan.mapInputs(this::reorder);
    }
    WrittenTree written = new WrittenTree(plan, innerOnly, properties, this::reorder);
    long start = System.nanoTime();
    JoinGraph graph = new JoinGraph(written, cancellation);
    CostModel model = new CostModel(graph, estimator);
    Choice choice = choose(graph, model);
    long nanos = System.nanoTime() - start;
    searches.add(
        new JoinSearch(
            graph, model, choice.algorithm(), choice.tree(), choice.plansConsidered(), nanos));
    return PlanBuilder.build(graph, model, choice.tree());
  }

  /** One for each tree of joins that {@link #reorder} has met. */
  public List<JoinSearch> searches() {
    return List.copyOf(searches);
  }

  private Choice choose(JoinGraph graph, CostModel model) {
    if (mode == JoinOrder.WRITTEN) {
      return new Choice(JoinSearch.Algorithm.WRITTEN, model.writtenOrder(), graph.size() - 1);
    }
    Choice exact = mode == JoinOrder.GREEDY ? null : chooseExactly(graph, model);
    if (exact != null) {
      return exact;
    }
    Greedy greedy = Greedy.search(graph, model, cancellation);
    return new Choice(JoinSearch.Algorithm.GREEDY, greedy.best(), greedy.joinsCosted());
  }

  /** Null if the graph is too large. */
  private @Nullable Choice chooseExactly(JoinGraph graph, CostModel model) {
    boolean auto = mode == JoinOrder.AUTO;
    if (graph.size() <= (auto ? AUTO_DPSUB_RELATIONS : DpSub.MOST_RELATIONS)) {
      return new Choice(JoinSearch.Algorithm.DPSUB, DpSub.search(graph, model, cancellation));
    }
    PlanTable table =
        auto && graph.size() <= DpHyp.MOST_RELATIONS
            ? DpHyp.search(graph, model, DPHYP_BUDGET, cancellation)
            : null;
    return table == null ? null : new Choice(JoinSearch.Algorithm.DPHYP, table);
  }
}
