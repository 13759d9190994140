/**
 * Generates the tables of TPC-H, TPC-DS and the skew workload, and caches them on disk. No other
 * package knows their names. Depends on storage. Start at {@link Dataset}.
 */
@NullMarked
package dev.dovetail.sql.datasets;

import org.jspecify.annotations.NullMarked;
