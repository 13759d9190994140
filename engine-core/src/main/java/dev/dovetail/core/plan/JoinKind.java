package dev.dovetail.core.plan;

/**
 * What a join makes of matching pairs. Right outer, semi and anti joins are written as their left
 * forms with the inputs swapped; which input is hashed is a later, physical choice.
 */
public enum JoinKind {
  /** Every matching pair. With no condition, a cross product. */
  INNER,
  /** Every matching pair, and each unmatched left row padded with NULLs. */
  LEFT,
  /** Every matching pair, and the unmatched rows of both inputs padded with NULLs. */
  FULL,
  /** Each left row that has a match, once. */
  SEMI,
  /** Each left row that has no match. NOT IN matches on {@code (x = y) IS NOT FALSE}. */
  ANTI,
  /** Each left row once, with a boolean column: see {@link Join.Mark}. */
  MARK,
  /** Like LEFT, but a second match is an error: a scalar subquery. */
  SINGLE;

  /** Whether the right input's columns are part of the output. */
  public boolean outputsRight() {
    return this == INNER || this == LEFT || this == FULL || this == SINGLE;
  }

  /** Whether a left row without a match is still output. */
  public boolean keepsUnmatchedLeft() {
    return this != INNER && this != SEMI;
  }

  /** Whether the right input's columns may be padded with NULLs. */
  public boolean padsRight() {
    return this == LEFT || this == FULL || this == SINGLE;
  }
}
