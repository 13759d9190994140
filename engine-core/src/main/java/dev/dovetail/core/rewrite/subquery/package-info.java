/**
 * Rules that turn subqueries into joins, and those joins into the cheapest kind. Start at {@link
 * Decorrelate}.
 */
@NullMarked
package dev.dovetail.core.rewrite.subquery;

import org.jspecify.annotations.NullMarked;
