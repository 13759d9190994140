/**
 * ORDER BY and LIMIT, apart and together. Their results are the same on any number of threads: ties
 * keep the order of the input. Depends on row order and pipelines. Start at {@link SortSink}.
 */
@NullMarked
package dev.dovetail.exec.operator.sort;

import org.jspecify.annotations.NullMarked;
