package dev.dovetail.core.catalog;

import org.jspecify.annotations.Nullable;

/**
 * What was learned of a column at load. Only {@code distinctCount} is an estimate: the rest are
 * guarantees, on which plans may rely for their correctness.
 *
 * @param distinctCount the number of distinct values other than NULL
 * @param range bounds on the values as the executor holds them: integers, unscaled decimals, days,
 *     microseconds or 0 and 1. Null for other types, for values past 64 bits, and if all are NULL
 * @param unique true only if there is no NULL and no value occurs twice
 * @param sorted true only if there is no NULL and the values never descend in storage order
 */
public record ColumnStatistics(
    long nullCount, double distinctCount, @Nullable Range range, boolean unique, boolean sorted) {
  /** Inclusive bounds. */
  public record Range(long min, long max) {}
}
