/**
 * Decides which rewrites run, and in what order. Depends on the rewrites, the estimator and the
 * join reorderer. Start at {@link Optimizer}.
 */
@NullMarked
package dev.dovetail.core.optimizer;

import org.jspecify.annotations.NullMarked;
