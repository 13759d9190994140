package dev.dovetail.exec.scan;

import dev.dovetail.core.catalog.ColumnStatistics;
import org.jspecify.annotations.Nullable;

/**
 * Bounds on one column's values in some rows, by which a scan skips those rows unread.
 *
 * @param min with {@code max}, bounds the values or dictionary codes as vectors hold them. It
 *     exceeds {@code max} if all rows are NULL, and means nothing if the column's shape has no
 *     range
 * @param nullCount 0 only if no row is NULL; otherwise it may be an estimate
 * @param keys a file's bounds on text or floating-point numbers, if it has any
 */
public record ZoneMap(long min, long max, long nullCount, @Nullable KeyBounds keys) {
  public static final ZoneMap UNKNOWN = unbounded(1);

  public ZoneMap(long min, long max, long nullCount) {
    this(min, max, nullCount, null);
  }

  public static ZoneMap unbounded(long nullCount) {
    return new ZoneMap(Long.MIN_VALUE, Long.MAX_VALUE, nullCount);
  }

  public static ZoneMap allNull(long rows) {
    return new ZoneMap(Long.MAX_VALUE, Long.MIN_VALUE, rows);
  }

  public boolean hasValues() {
    return min <= max;
  }

  public boolean isBounded() {
    return min != Long.MIN_VALUE || max != Long.MAX_VALUE;
  }

  public boolean overlaps(ColumnStatistics.Range range) {
    return hasValues() && range.min() <= max && range.max() >= min;
  }

  /** The zone map of these rows and some others together. */
  public ZoneMap union(ZoneMap other) {
    return new ZoneMap(
        Math.min(min, other.min),
        Math.max(max, other.max),
        nullCount + other.nullCount,
        keys == null || other.keys == null ? null : keys.union(other.keys));
  }
}
