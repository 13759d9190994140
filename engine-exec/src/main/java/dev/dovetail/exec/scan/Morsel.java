package dev.dovetail.exec.scan;

import java.util.function.IntFunction;

/**
 * The rows {@code [from, from + count)} of some columns; there is at least one row. A morsel from a
 * file decodes a column when it is first asked for, and is valid only until the next is read.
 */
public record Morsel(IntFunction<ColumnData> columns, int from, int count) {
  public ColumnData column(int ordinal) {
    return columns.apply(ordinal);
  }
}
