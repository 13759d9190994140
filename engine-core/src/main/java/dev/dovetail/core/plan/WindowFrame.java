package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Literal;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a partition that a window function sees from the current row.
 *
 * @param ignoresNulls whether the function passes over the rows in which its argument is NULL
 */
public record WindowFrame(
    Unit unit, Bound start, Bound end, Exclusion exclusion, boolean ignoresNulls) {
  /** From the partition's start through the current row's peers. */
  public static final WindowFrame DEFAULT =
      new WindowFrame(
          Unit.RANGE,
          new Bound(Edge.UNBOUNDED_PRECEDING, 0, null),
          new Bound(Edge.CURRENT_ROW, 0, null));

  public WindowFrame(Unit unit, Bound start, Bound end) {
    this(unit, start, end, Exclusion.NO_OTHERS, false);
  }

  public WindowFrame ignoringNulls() {
    return new WindowFrame(unit, start, end, exclusion, true);
  }

  /** Whether bounds count rows, compare values of the order key, or count groups of peers. */
  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  /** The rows between the bounds that are left out. */
  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    /** The current row and its peers. */
    GROUP,
    /** The current row's peers, but not the row itself. */
    TIES
  }

  /** Where a bound lies. */
  public enum Edge {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }

  /**
   * One end of a frame. PRECEDING and FOLLOWING have a distance: under ROWS and GROUPS it is {@code
   * rows}; under RANGE it is {@code distance}, a number or an interval that is not negative.
   */
  public record Bound(Edge edge, long rows, @Nullable Literal distance) {}
}
