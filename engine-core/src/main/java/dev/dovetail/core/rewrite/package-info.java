/**
 * What the rewrite rules share. The rules lie in the packages below, by topic, a file for each. A
 * rule returns a plan with the same rows, or the same instance when it has nothing to do. The
 * result may have more columns than before, which does no harm because columns are found by id.
 * Depends on plans and the estimator; the optimizer decides the order. Start at {@link
 * RewriteContext}.
 */
@NullMarked
package dev.dovetail.core.rewrite;

import org.jspecify.annotations.NullMarked;
