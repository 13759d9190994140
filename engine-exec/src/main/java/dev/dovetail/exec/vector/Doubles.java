package dev.dovetail.exec.vector;

/** SQL's view of doubles: -0.0 equals 0.0, and NaN equals itself and exceeds everything else. */
public final class Doubles {
  private Doubles() {}

  /** A long that is equal and ordered exactly as SQL has the double with these bits. */
  public static long sortable(long bits) {
    // Adding zero turns -0.0 into 0.0, and doubleToLongBits makes all NaNs one.
    long canonical = Double.doubleToLongBits(Double.longBitsToDouble(bits) + 0.0);
    return canonical ^ (canonical >> 63 >>> 1);
  }
}
