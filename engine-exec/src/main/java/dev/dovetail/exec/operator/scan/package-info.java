/**
 * Reads tables: skips chunks by their bounds, filters in the stored width, and widens only the rows
 * that survive. Depends on storage, evaluation and join filters. Start at {@link TableScanSource}.
 */
@NullMarked
package dev.dovetail.exec.operator.scan;

import org.jspecify.annotations.NullMarked;
