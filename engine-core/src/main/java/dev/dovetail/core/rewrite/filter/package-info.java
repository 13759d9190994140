/**
 * Rules that move, derive and order conditions, so that rows are dropped early. Start at {@link
 * PushFilters}.
 */
@NullMarked
package dev.dovetail.core.rewrite.filter;

import org.jspecify.annotations.NullMarked;
