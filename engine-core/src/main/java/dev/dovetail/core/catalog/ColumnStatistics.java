package dev.dovetail.core.catalog;

import org.jspecify.annotations.Nullable;

/**
 * What is known of a column without scanning it. The counts may be estimates; the rest are
 * guarantees, on which plans may rely for their correctness.
 *
 * @param nullCount 0 only if no value is NULL
 * @param distinctCount the number of distinct values other than NULL. For a file it is only an
 *     upper bound, so estimates use {@link Table#distinctCount}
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
