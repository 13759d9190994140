package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.exec.vector.Vector;

/**
 * The count, mean and sum of squared deviations of some doubles, as three adjacent elements of an
 * array. Unlike a sum of squares, they stay accurate when the values are large and close together
 * (Welford 1962; Chan, Golub and LeVeque 1979 for merging).
 */
public final class Moments {
  public static final int WIDTH = 3;

  private Moments() {}

  public static void add(double[] moments, int at, double value) {
    double count = ++moments[at];
    double delta = value - moments[at + 1];
    moments[at + 1] += delta / count;
    moments[at + 2] += delta * (value - moments[at + 1]);
  }

  public static void merge(double[] moments, int at, double[] other, int otherAt) {
    double ownCount = moments[at];
    double otherCount = other[otherAt];
    if (ownCount == 0) {
      System.arraycopy(other, otherAt, moments, at, WIDTH);
    } else if (otherCount > 0) {
      double count = ownCount + otherCount;
      double delta = other[otherAt + 1] - moments[at + 1];
      moments[at] = count;
      moments[at + 1] += delta * otherCount / count;
      moments[at + 2] += other[otherAt + 2] + delta * delta * ownCount * otherCount / count;
    }
  }

  /** Writes a variance or deviation to one of the {@code count} rows of {@code out}. */
  public static void write(
      AggregateFunction function, double[] moments, int at, Vector out, int row, int count) {
    boolean sample =
        function == AggregateFunction.VAR_SAMP || function == AggregateFunction.STDDEV_SAMP;
    boolean root =
        function == AggregateFunction.STDDEV_SAMP || function == AggregateFunction.STDDEV_POP;
    double degreesOfFreedom = moments[at] - (sample ? 1 : 0);
    if (degreesOfFreedom <= 0) {
      out.writableNulls(count)[row] = true;
      return;
    }
    double variance = moments[at + 2] / degreesOfFreedom;
    out.values()[row] = Double.doubleToRawLongBits(root ? Math.sqrt(variance) : variance);
  }
}
