package dev.dovetail.exec.order;

/**
 * The outcome of a sort.
 *
 * @param order the row at each position
 * @param changes how the keys at each position differ from those at the one before: {@link #NONE},
 *     {@link #MINOR} or {@link #MAJOR}. The first position is a major change
 */
@SuppressWarnings("ArrayRecordComponent")
public record SortedRows(int[] order, byte[] changes) {
  /** All keys are equal. */
  public static final byte NONE = 0;

  /** The major keys are equal, and another is not. */
  public static final byte MINOR = 1;

  /** A major key differs. */
  public static final byte MAJOR = 2;
}
