/**
 * The running state of aggregate functions. Grouping is decided elsewhere: an accumulator sees only
 * a dense group id for each row. Depends on vectors and row order. Start at {@link
 * AggregateRegistry} for the functions, and at {@link Aggregates} for how they run. {@link
 * DoubleTotals} explains why sums of doubles are reproducible.
 */
@NullMarked
package dev.dovetail.exec.accumulate;

import org.jspecify.annotations.NullMarked;
