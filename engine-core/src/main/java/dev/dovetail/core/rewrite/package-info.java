/**
 * The rewrites of logical plans, a file per rule. Each returns a plan with the same rows, or the
 * same instance when it has nothing to do. The result may have more columns than before, which is
 * harmless because columns are found by id. Depends on plans and the estimator; the optimizer
 * decides the order. Start at {@link PushFilters}, then {@link Decorrelate}.
 */
@NullMarked
package dev.dovetail.core.rewrite;

import org.jspecify.annotations.NullMarked;
