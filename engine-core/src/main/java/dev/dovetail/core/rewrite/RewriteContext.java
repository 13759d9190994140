package dev.dovetail.core.rewrite;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.ConstantEvaluator;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.plan.properties.PlanProperties;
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
    PlanProperties properties,
    CardinalityEstimator estimator,
    Cancellation cancellation) {}
