package dev.dovetail.exec.accumulate;

import dev.dovetail.core.type.SqlType;

/** Addition of doubles as SQL has it: an infinity may come in, but not arise. */
public final class FloatingSums {
  private FloatingSums() {}

  public static double add(double a, double b) {
    double sum = a + b;
    if (Double.isInfinite(sum) && Double.isFinite(a) && Double.isFinite(b)) {
      throw ExactSums.outOfRange(SqlType.DOUBLE);
    }
    return sum;
  }
}
