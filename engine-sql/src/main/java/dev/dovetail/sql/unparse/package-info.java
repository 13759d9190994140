/**
 * Writes a logical plan as a query again, for {@code EXPLAIN (FORMAT SQL)} and for Spark. It
 * depends on the plan alone, and on no syntax tree. Open {@link dev.dovetail.sql.unparse.PlanToSql}
 * first, then {@link dev.dovetail.sql.unparse.Dialect}.
 */
@NullMarked
package dev.dovetail.sql.unparse;

import org.jspecify.annotations.NullMarked;
