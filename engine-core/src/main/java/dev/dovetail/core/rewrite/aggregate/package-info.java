/**
 * Rules that make grouping cheaper, do it earlier or remove it. Start at {@link PushAggregates}.
 */
@NullMarked
package dev.dovetail.core.rewrite.aggregate;

import org.jspecify.annotations.NullMarked;
