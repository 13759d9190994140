package dev.dovetail.exec.accumulate;

/**
 * The number {@code significand * 2^exponent}: a double whose exponent cannot overflow. The squares
 * of large doubles need that, even where the standard deviation that they lead to does not.
 */
record ScaledDouble(double significand, int exponent) {
  ScaledDouble times(ScaledDouble other) {
    return new ScaledDouble(significand * other.significand, exponent + other.exponent);
  }

  ScaledDouble dividedBy(double divisor) {
    return new ScaledDouble(significand / divisor, exponent);
  }

  ScaledDouble dividedBy(ScaledDouble other) {
    return new ScaledDouble(significand / other.significand, exponent - other.exponent);
  }

  ScaledDouble squareRoot() {
    return new ScaledDouble(Math.sqrt(significand * (1 + (exponent & 1))), exponent >> 1);
  }

  double toDouble() {
    return Math.scalb(significand, exponent);
  }
}
