package dev.dovetail.exec.accumulate;

/** The median of an even number of values, given the middle two. */
public final class Midpoint {
  private Midpoint() {}

  /** Halves before adding where the sum would overflow. */
  public static double of(double lower, double upper) {
    double sum = lower + upper;
    return Double.isInfinite(sum) ? lower / 2 + upper / 2 : sum / 2;
  }
}
