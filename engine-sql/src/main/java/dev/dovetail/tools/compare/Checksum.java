package dev.dovetail.tools.compare;

import dev.dovetail.sql.session.RowCursor;

/**
 * A hash of a bag of rows. Each row is hashed and the hashes are added, so order does not count.
 */
public final class Checksum {
  /** Another join order sums doubles in another order, so their last bits are rounded away. */
  private static final int IGNORED_BITS = 24;

  private long sum;
  private long rows;

  public void add(RowCursor row, int columns) {
    long hash = 1;
    for (int column = 0; column < columns; column++) {
      hash = mix(hash + hashOf(row, column));
    }
    sum += hash;
    rows++;
  }

  public long value() {
    return sum;
  }

  public long rows() {
    return rows;
  }

  private static long hashOf(RowCursor row, int column) {
    if (row.getBoxed(column) instanceof Double number) {
      long bits = Double.doubleToLongBits(number + 0.0);
      return (bits + (1L << (IGNORED_BITS - 1))) >>> IGNORED_BITS;
    }
    String text = row.getString(column);
    if (text == null) {
      return -1;
    }
    long hash = text.length();
    for (int i = 0; i < text.length(); i++) {
      hash = mix(hash + text.charAt(i));
    }
    return hash;
  }

  private static long mix(long value) {
    long spread = (value ^ (value >>> 31)) * 0x9E3779B97F4A7C15L;
    return spread ^ (spread >>> 29);
  }
}
