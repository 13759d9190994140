/**
 * Presents a query's plan and what its run measured, as text and as JSON. Depends on the
 * optimizer's and the executor's records, and runs nothing itself. Open {@link
 * dev.dovetail.sql.explain.Explanation} first.
 */
@NullMarked
package dev.dovetail.sql.explain;

import org.jspecify.annotations.NullMarked;
