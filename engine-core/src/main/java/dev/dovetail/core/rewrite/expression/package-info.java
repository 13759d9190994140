/**
 * Rules that simplify expressions where they stand, and move no operator. Start at {@link
 * SimplifyExpressions}.
 */
@NullMarked
package dev.dovetail.core.rewrite.expression;

import org.jspecify.annotations.NullMarked;
