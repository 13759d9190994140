/**
 * Rules that drop unread columns, and compute the others for fewer rows. Start at {@link
 * PruneColumns}.
 */
@NullMarked
package dev.dovetail.core.rewrite.projection;

import org.jspecify.annotations.NullMarked;
