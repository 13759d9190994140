package dev.dovetail.sql.explain;

import java.util.Locale;

/** How long each stage of a query took. */
public record Timings(
    long parseNanos, long bindNanos, long optimizeNanos, long lowerNanos, long runNanos) {
  /** Everything before the run. */
  public long planningNanos() {
    return parseNanos + bindNanos + optimizeNanos + lowerNanos;
  }

  public Timings withRun(long nanos) {
    return new Timings(parseNanos, bindNanos, optimizeNanos, lowerNanos, nanos);
  }

  /** A duration for people, such as {@code 12.3 ms}. */
  public static String describe(long nanos) {
    return nanos < 1_000_000_000L
        ? String.format(Locale.ROOT, nanos < 1_000_000 ? "%.2f ms" : "%.1f ms", nanos / 1e6)
        : String.format(Locale.ROOT, "%.2f s", nanos / 1e9);
  }
}
