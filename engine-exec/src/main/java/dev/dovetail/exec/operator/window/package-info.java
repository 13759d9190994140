/**
 * Window functions. Rows are sorted by partition and order, then cut into groups of whole {@link
 * Partitions}, which threads evaluate independently. Depends on row order, on the arithmetic of the
 * accumulators, and on pipelines. Start at {@link WindowSink}.
 */
@NullMarked
package dev.dovetail.exec.operator.window;

import org.jspecify.annotations.NullMarked;
