/**
 * Typed scalar expressions, as immutable values. A subquery is never an expression: the binder
 * turns it into a join and leaves a column behind. Depends on types. Start at {@link Expr}.
 */
@NullMarked
package dev.dovetail.core.expr;

import org.jspecify.annotations.NullMarked;
