package dev.dovetail.exec.vector;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known, before a query runs, of every vector that a column will have. Fast paths state
 * their preconditions in these terms.
 *
 * @param range if present, every value that is not NULL lies within it and needs no upper half; for
 *     text with a dictionary it bounds the codes. Never present for floating types and intervals
 * @param dictionary if present, the pool of every vector
 */
public record ColumnShape(
    SqlType type,
    boolean nullable,
    ColumnStatistics.@Nullable Range range,
    @Nullable StringPool dictionary) {

  /** What the type alone guarantees. */
  public static ColumnShape of(SqlType type) {
    return new ColumnShape(type, true, rangeOf(type), null);
  }

  public static List<SqlType> typesOf(List<ColumnShape> shapes) {
    return shapes.stream().map(ColumnShape::type).toList();
  }

  public ColumnShape withNullable(boolean mayBeNull) {
    return new ColumnShape(type, mayBeNull, range, dictionary);
  }

  /** The pool for a vector of this shape whose rows are all NULL; null unless it is text. */
  public @Nullable StringPool poolForNulls() {
    return dictionary != null ? dictionary : type.isText() ? StringPool.EMPTY : null;
  }

  /** The shape of a column that has the values of both. */
  public ColumnShape union(ColumnShape other) {
    boolean sameCodes = dictionary == other.dictionary;
    ColumnStatistics.Range both =
        range == null || other.range == null || !sameCodes
            ? null
            : new ColumnStatistics.Range(
                Math.min(range.min(), other.range.min()), Math.max(range.max(), other.range.max()));
    return new ColumnShape(type, nullable || other.nullable, both, sameCodes ? dictionary : null);
  }

  private static ColumnStatistics.@Nullable Range rangeOf(SqlType type) {
    return switch (type.kind()) {
      case NULL, BOOLEAN -> new ColumnStatistics.Range(0, 1);
      case SMALLINT -> new ColumnStatistics.Range(Short.MIN_VALUE, Short.MAX_VALUE);
      case INTEGER, DATE -> new ColumnStatistics.Range(Integer.MIN_VALUE, Integer.MAX_VALUE);
      case BIGINT, TIMESTAMP -> new ColumnStatistics.Range(Long.MIN_VALUE, Long.MAX_VALUE);
      case TIME -> new ColumnStatistics.Range(0, Interval.MICROS_PER_DAY);
      case DECIMAL -> {
        if (type.isWideDecimal()) {
          yield null;
        }
        long largest = Math.powExact(10L, type.precision()) - 1;
        yield new ColumnStatistics.Range(-largest, largest);
      }
      case REAL, DOUBLE, VARCHAR, INTERVAL -> null;
    };
  }
}
