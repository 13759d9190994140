package dev.dovetail.core.rewrite;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.ConstantEvaluator;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.With;
import java.util.List;

/**
 * What the rules need of the statement that they are rewriting.
 *
 * @param resultColumns the columns that the plan must go on producing
 */
public record RewriteContext(
    List<Column> resultColumns,
    IdAllocator ids,
    ConstantEvaluator constants,
    CardinalityEstimator estimator,
    Cancellation cancellation) {
  /** The estimator, once it has met the shared definitions of this plan. */
  public CardinalityEstimator estimatorFor(Plan plan) {
    defineShared(plan);
    return estimator;
  }

  private void defineShared(Plan plan) {
    if (plan instanceof With with) {
      defineShared(with.definition());
      estimator.define(with);
      defineShared(with.body());
    } else {
      plan.inputs().forEach(this::defineShared);
    }
  }
}
