/**
 * Reads any table source: skips splits by their zone maps, filters stored tables in their stored
 * width, and decodes only the rows that survive. Depends on the source contract, evaluation and
 * join filters. Start at {@link TableScanSource}.
 */
@NullMarked
package dev.dovetail.exec.operator.scan;

import org.jspecify.annotations.NullMarked;
