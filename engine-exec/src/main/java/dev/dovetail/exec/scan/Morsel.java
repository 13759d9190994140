package dev.dovetail.exec.scan;

import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The rows {@code [from, from + count)} of some columns; there is at least one row. A morsel from a
 * file decodes a column when it is first asked for, and is valid only until the next is read.
 */
public record Morsel(Columns columns, int from, int count) {
  /** Where a morsel's values come from. */
  public interface Columns {
    ColumnData get(int ordinal);

    /** By ordinal, bounds that may be tighter than those of the split; or null. */
    default @Nullable IntFunction<ZoneMap> zoneMaps() {
      return null;
    }

    /** Promises that no row but these ascending ones is asked for from now on. */
    default void narrowTo(int[] rows, int count) {}
  }

  public ColumnData column(int ordinal) {
    return columns.get(ordinal);
  }
}
