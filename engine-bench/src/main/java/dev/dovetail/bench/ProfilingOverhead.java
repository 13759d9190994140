package dev.dovetail.bench;

import dev.dovetail.sql.session.SqlSession;
import java.util.Locale;

/**
 * What timing every operator costs. Each pass runs every query plain and timed, and who goes first
 * alternates. Rows and memory are counted in both, as they are in every query.
 */
final class ProfilingOverhead {
  private ProfilingOverhead() {}

  /** Prints the medians, and returns the exit status. */
  static int report(SqlSession session, BenchOptions options) {
    PairedRuns runs = new PairedRuns(session, options, side -> side == 1);
    System.out.printf(
        "TPC-H plain and timed, scale %s, %d threads; the median of %d passes after %d; times in ms%n%n",
        options.scaleText(), options.threads, Math.max(1, options.rounds), options.warmup + 1);
    System.out.printf("%-6s %10s %10s %9s%n", "query", "plain", "timed", "overhead");
    double plainTotal = 0;
    double timedTotal = 0;
    for (int i = 0; i < runs.tasks().size(); i++) {
      double plain = runs.median(i, 0, PairedRuns.Run::millis);
      double timed = runs.median(i, 1, PairedRuns.Run::millis);
      printRow(runs.tasks().get(i).name(), plain, timed);
      plainTotal += plain;
      timedTotal += timed;
    }
    printRow("total", plainTotal, timedTotal);
    return 0;
  }

  private static void printRow(String name, double plain, double timed) {
    System.out.printf(
        Locale.ROOT,
        "%-6s %10.2f %10.2f %+8.1f%%%n",
        name,
        plain,
        timed,
        100 * (timed / plain - 1));
  }
}
