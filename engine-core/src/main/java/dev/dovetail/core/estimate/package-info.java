/**
 * How many rows each node of a plan will produce, judged from the statistics and samples gathered
 * at load. An estimate may steer a choice between plans, but never decides a result. Depends on
 * plans, expressions and the catalog. Start at {@link CardinalityEstimator}.
 */
@NullMarked
package dev.dovetail.core.estimate;

import org.jspecify.annotations.NullMarked;
