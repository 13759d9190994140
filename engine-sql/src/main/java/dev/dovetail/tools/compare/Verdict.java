package dev.dovetail.tools.compare;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a contender did against the baseline. A ratio above 1 means that it was faster.
 *
 * @param ratio null if one of the two was stopped
 * @param low null if the runs give no lower bound
 * @param high null if the runs give no upper bound
 */
public record Verdict(
    Kind kind, @Nullable Double ratio, @Nullable Double low, @Nullable Double high) {

  /** What can be said. */
  public enum Kind {
    FASTER,
    SLOWER,
    WITHIN_NOISE,
    SAME_PLAN,
    /** The faster, if there is one, was stopped before it could show that. */
    STOPPED;

    /** Such as {@code same plan}. */
    public String text() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  /** Without an interval, only a gap of this factor and this time is beyond doubt. */
  private static final int CLEAR_FACTOR = 2;

  private static final long CLEAR_NANOS = 100_000_000;

  static Verdict of(Measurement baseline, Measurement contender) {
    String shape = contender.plan().shape();
    if (!shape.isEmpty() && shape.equals(baseline.plan().shape())) {
      return new Verdict(Kind.SAME_PLAN, 1.0, 1.0, 1.0);
    }
    if (baseline.ending() instanceof Measurement.Finished theirs
        && contender.ending() instanceof Measurement.Finished ours) {
      return of(theirs.runNanos(), ours.runNanos());
    }
    if (baseline.ending() instanceof Measurement.Stopped theirs
        && contender.ending() instanceof Measurement.Finished ours
        && isClearGap(ours.runNanos(), theirs.afterNanos())) {
      double atLeast = (double) theirs.afterNanos() / Collections.max(ours.runNanos());
      return new Verdict(Kind.FASTER, null, atLeast, null);
    }
    if (baseline.ending() instanceof Measurement.Finished theirs
        && contender.ending() instanceof Measurement.Stopped ours
        && isClearGap(theirs.runNanos(), ours.afterNanos())) {
      double atMost = (double) Collections.max(theirs.runNanos()) / ours.afterNanos();
      return new Verdict(Kind.SLOWER, null, null, atMost);
    }
    return new Verdict(Kind.STOPPED, null, null, null);
  }

  /** Judges two series of times, round by round. */
  static Verdict of(List<Long> baseline, List<Long> times) {
    if (Math.min(baseline.size(), times.size()) >= Ratio.FEWEST_PAIRS) {
      Ratio ratio = Ratio.of(baseline, times);
      Kind kind =
          ratio.low() > 1 ? Kind.FASTER : ratio.high() < 1 ? Kind.SLOWER : Kind.WITHIN_NOISE;
      return new Verdict(kind, ratio.value(), ratio.low(), ratio.high());
    }
    double ratio = (Measurement.median(baseline) + 1.0) / (Measurement.median(times) + 1.0);
    Kind kind =
        isClearGap(times, Collections.min(baseline))
            ? Kind.FASTER
            : isClearGap(baseline, Collections.min(times)) ? Kind.SLOWER : Kind.WITHIN_NOISE;
    return new Verdict(kind, ratio, null, null);
  }

  /** Names the faster of the two, as in {@code dpsub 2.10× (1.95 to 2.27)}, or says why not. */
  public String describe(String contender) {
    if (kind != Kind.FASTER && kind != Kind.SLOWER) {
      return kind.text();
    }
    String winner = kind == Kind.FASTER ? contender : Contender.BASELINE;
    int sign = kind == Kind.FASTER ? 1 : -1;
    Double least = kind == Kind.FASTER ? low : high;
    Double most = kind == Kind.FASTER ? high : low;
    if (ratio == null) {
      return "%s over %s×".formatted(winner, digits(Math.pow(Objects.requireNonNull(least), sign)));
    }
    String gain = digits(Math.pow(ratio, sign));
    return least == null || most == null
        ? "%s about %s×".formatted(winner, gain)
        : "%s %s× (%s to %s)"
            .formatted(winner, gain, digits(Math.pow(least, sign)), digits(Math.pow(most, sign)));
  }

  /** About three digits. */
  static String digits(double value) {
    return String.format(
        Locale.ROOT, value < 9.995 ? "%.2f" : value < 99.95 ? "%.1f" : "%,.0f", value);
  }

  private static boolean isClearGap(List<Long> faster, long slower) {
    long slowest = Collections.max(faster);
    return slower >= CLEAR_FACTOR * slowest && slower - slowest >= CLEAR_NANOS;
  }
}
