/** Rules that decide what is computed once and read several times. Start at {@link InlineCtes}. */
@NullMarked
package dev.dovetail.core.rewrite.sharing;

import org.jspecify.annotations.NullMarked;
