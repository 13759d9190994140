package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Defines {@code column} by a window function. Arguments are input columns, computed beneath the
 * window. {@code aggregate} is set only for {@link Kind#AGGREGATE}.
 */
public record WindowCall(
    Column column,
    Kind kind,
    @Nullable AggregateFunction aggregate,
    List<Column> arguments,
    WindowFrame frame) {
  /** The window functions. Only the last four look at the frame. */
  public enum Kind {
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    PERCENT_RANK,
    CUME_DIST,
    /** Takes a BIGINT number of buckets. */
    NTILE,
    /** Takes the value, and then perhaps a BIGINT offset and a default of the value's type. */
    LAG,
    /** Takes the same arguments as LAG. */
    LEAD,
    FIRST_VALUE,
    LAST_VALUE,
    /** Takes the value and a BIGINT position. */
    NTH_VALUE,
    AGGREGATE
  }

  public WindowCall {
    arguments = List.copyOf(arguments);
  }
}
