package dev.dovetail.core.optimizer;

import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Query;
import java.util.List;

/**
 * A query ready to run, and how it came about.
 *
 * @param estimator has met every shared definition of the query, so it can estimate any node
 * @param joinSearches one for each join graph
 * @param passes those that ran, in order, after an entry for the plan as it was bound
 */
public record OptimizedQuery(
    Query query,
    CardinalityEstimator estimator,
    List<JoinSearch> joinSearches,
    List<PassResult> passes) {
  /** One run of a pass. The plan is the previous one's instance if the pass changed nothing. */
  public record PassResult(String name, long nanos, Plan plan) {}

  public OptimizedQuery {
    joinSearches = List.copyOf(joinSearches);
    passes = List.copyOf(passes);
  }
}
