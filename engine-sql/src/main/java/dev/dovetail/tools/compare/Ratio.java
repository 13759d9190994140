package dev.dovetail.tools.compare;

import java.util.Arrays;
import java.util.List;

/**
 * How many times as fast one series of runs is as another, with a 99% confidence interval.
 *
 * <p>Runs are paired by round, so a slow spell of the machine falls on both. The pairs' ratios are
 * averaged as logarithms, which treats twice and half alike. A pause of the garbage collector can
 * spoil a pair, so the highest and lowest fifth are left out of the mean. The interval is Tukey and
 * McLaughlin's for such a trimmed mean.
 */
record Ratio(double value, double low, double high) {
  static final int FEWEST_PAIRS = 3;

  /** Fewer pairs are not trimmed, and do not count as tight, as they may agree by luck. */
  static final int ENOUGH_PAIRS = 8;

  private static final double TIGHT_WITHIN = 0.03;
  private static final double TIGHT_SHARE_OF_DIFFERENCE = 0.1;
  private static final double[] STUDENTS_T = {9.925, 5.841, 4.604, 4.032};

  /** Above 1 if {@code times} are the shorter. Runs without a partner are left out. */
  static Ratio of(List<Long> baseline, List<Long> times) {
    int pairs = Math.min(baseline.size(), times.size());
    double[] logs = new double[pairs];
    Arrays.setAll(logs, i -> Math.log((baseline.get(i) + 1.0) / (times.get(i) + 1.0)));
    Arrays.sort(logs);
    int cut = pairs < ENOUGH_PAIRS ? 0 : pairs / 5;
    int kept = pairs - 2 * cut;
    double mean = Arrays.stream(logs, cut, cut + kept).sum() / kept;

    // For the variance, each value that was left out counts as the nearest one that was kept.
    double[] winsorized =
        Arrays.stream(logs).map(log -> Math.clamp(log, logs[cut], logs[cut + kept - 1])).toArray();
    double centre = Arrays.stream(winsorized).sum() / pairs;
    double squares = Arrays.stream(winsorized).map(log -> (log - centre) * (log - centre)).sum();
    double margin = studentsT(kept - 1) * Math.sqrt(squares / kept / (kept - 1));
    return new Ratio(Math.exp(mean), Math.exp(mean - margin), Math.exp(mean + margin));
  }

  /** Whether more runs would add little: it is known to 3%, or to a tenth of the difference. */
  boolean isTight() {
    return Math.log(high / value)
        <= Math.max(TIGHT_WITHIN, TIGHT_SHARE_OF_DIFFERENCE * Math.abs(Math.log(value)));
  }

  /** The 99.5th percentile, from a table for 2 to 5 degrees of freedom and then from a series. */
  private static double studentsT(int freedom) {
    return freedom - 2 < STUDENTS_T.length
        ? STUDENTS_T[freedom - 2]
        : 2.576 + (4.916 + (8.835 + 14.0 / freedom) / freedom) / freedom;
  }
}
