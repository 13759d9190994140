/**
 * The order of rows, for sorts, windows and aggregates alike. {@link ValueOrder} and {@link
 * RowComparator} define it a pair at a time; {@link RowSorter} reaches the same order without
 * comparing, by radix sort. Depends on vectors and workers. Start at {@link RowSorter}.
 */
@NullMarked
package dev.dovetail.exec.order;

import org.jspecify.annotations.NullMarked;
