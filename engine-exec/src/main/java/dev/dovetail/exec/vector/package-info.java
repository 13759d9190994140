/**
 * Rows in flight. A {@link Batch} is a few thousand rows whose columns are fetched on demand, and a
 * {@link Vector} is one column of it. Depends on memory accounting. Start at {@link Vector}.
 */
@NullMarked
package dev.dovetail.exec.vector;

import org.jspecify.annotations.NullMarked;
