/**
 * What the planner knows of tables: schemas and statistics. Depends on types. Start at {@link
 * Table}.
 */
@NullMarked
package dev.dovetail.core.catalog;

import org.jspecify.annotations.NullMarked;
