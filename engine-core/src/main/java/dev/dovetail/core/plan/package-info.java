/**
 * Logical plans as immutable records. Columns have ids, so a node may be moved without renumbering
 * anything. Depends on expressions and the catalog. Start at {@link Plan}.
 */
@NullMarked
package dev.dovetail.core.plan;

import org.jspecify.annotations.NullMarked;
