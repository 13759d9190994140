/**
 * Generates the TPC-H and TPC-DS tables and caches them on disk. No other package knows their
 * names. Depends on storage. Start at {@link Dataset}.
 */
@NullMarked
package dev.dovetail.sql.datasets;

import org.jspecify.annotations.NullMarked;
