package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Literal;
import org.jspecify.annotations.Nullable;

/** The rows of a partition that a window function sees from the current row. */
public record WindowFrame(Unit unit, Bound start, Bound end) {
  /** From the partition's start through the current row's peers. */
  public static final WindowFrame DEFAULT =
      new WindowFrame(
          Unit.RANGE,
          new Bound(Edge.UNBOUNDED_PRECEDING, 0, null),
          new Bound(Edge.CURRENT_ROW, 0, null));

  /** Whether bounds count rows or compare values of the order key. */
  public enum Unit {
    ROWS,
    RANGE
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
   * One end of a frame. PRECEDING and FOLLOWING have a distance: under ROWS it is {@code rows};
   * under RANGE it is {@code distance}, a number or an interval that is not negative.
   */
  public record Bound(Edge edge, long rows, @Nullable Literal distance) {}
}
