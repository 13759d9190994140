/**
 * Decides what a parsed statement means: resolves names, checks types and builds core's logical
 * plan. It optimizes nothing and changes nothing. Depends on core and on the syntax tree of {@code
 * sql.parse}. Open {@link Binder} first, then {@link SelectBinder}. {@link ExactQuotients} explains
 * how quotients of decimals stay exact.
 */
@NullMarked
package dev.dovetail.sql.bind;

import org.jspecify.annotations.NullMarked;
