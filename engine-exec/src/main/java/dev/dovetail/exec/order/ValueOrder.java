package dev.dovetail.exec.order;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.Doubles;
import dev.dovetail.exec.vector.Vector;

/** How the values of a type compare, as a vector holds them. */
public enum ValueOrder {
  /** Integers and decimals, of up to 128 bits. */
  EXACT,
  /** Booleans, dates, timestamps, and intervals, whose upper halves take no part. */
  LONG,
  FLOATING,
  TEXT;

  public static ValueOrder of(SqlType type) {
    return type.isExact() ? EXACT : type.isFloating() ? FLOATING : type.isText() ? TEXT : LONG;
  }

  /** Whether the vector's values, taken as plain longs, are in this order. */
  public boolean isOrderOfLongs(Vector vector) {
    return this == LONG || (this == EXACT && vector.high() == null);
  }

  /** Compares two values, neither of them NULL. */
  public int compare(Vector left, int leftRow, Vector right, int rightRow) {
    long a = left.values()[leftRow];
    long b = right.values()[rightRow];
    return switch (this) {
      case EXACT -> compareWide(left.highAt(leftRow), a, right.highAt(rightRow), b);
      case LONG -> Long.compare(a, b);
      case FLOATING -> Long.compare(Doubles.sortable(a), Doubles.sortable(b));
      case TEXT ->
          a == b && left.strings() == right.strings()
              ? 0
              : left.strings().compare((int) a, right.strings(), (int) b);
    };
  }

  /** Compares two 128-bit values given by their halves. */
  public static int compareWide(long leftHigh, long leftLow, long rightHigh, long rightLow) {
    return leftHigh != rightHigh
        ? Long.compare(leftHigh, rightHigh)
        : Long.compareUnsigned(leftLow, rightLow);
  }
}
