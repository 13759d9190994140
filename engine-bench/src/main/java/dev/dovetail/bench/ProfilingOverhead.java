package dev.dovetail.bench;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import java.util.List;
import java.util.Locale;

/**
 * What timing every operator costs. Each pass runs every query plain and timed, and who goes first
 * alternates. Rows and memory are counted in both, as they are in every query.
 */
final class ProfilingOverhead {
  private ProfilingOverhead() {}

  /** Prints the medians, and returns the exit status. */
  static int report(SqlSession session, BenchOptions options) {
    List<Task> tasks = Workloads.tpch().stream().filter(options::selects).toList();
    if (tasks.isEmpty()) {
      System.err.println("No such query");
      return 2;
    }
    int rounds = Math.max(1, options.rounds);
    double[][] plain = new double[tasks.size()][rounds];
    double[][] timed = new double[tasks.size()][rounds];
    for (int pass = -1 - options.warmup; pass < rounds; pass++) {
      for (int i = 0; i < tasks.size(); i++) {
        for (int turn = 0; turn < 2; turn++) {
          boolean isTimed = Math.floorMod(pass + i + turn, 2) == 0;
          // Warm-up passes write to the first round's place, which that round then overwrites.
          (isTimed ? timed : plain)[i][Math.max(0, pass)] =
              millis(session, tasks.get(i).sql(), isTimed);
        }
      }
    }
    System.out.printf(
        "TPC-H plain and timed, scale %s, %d threads; the median of %d passes after %d; times in ms%n%n",
        options.scaleText(), options.threads, rounds, options.warmup + 1);
    System.out.printf("%-6s %10s %10s %9s%n", "query", "plain", "timed", "overhead");
    double plainTotal = 0;
    double timedTotal = 0;
    for (int i = 0; i < tasks.size(); i++) {
      printRow(tasks.get(i).name(), Race.median(plain[i]), Race.median(timed[i]));
      plainTotal += Race.median(plain[i]);
      timedTotal += Race.median(timed[i]);
    }
    printRow("total", plainTotal, timedTotal);
    return 0;
  }

  private static double millis(SqlSession session, String sql, boolean timed) {
    long start = System.nanoTime();
    try (RunningQuery query = session.plan(sql, timed, new Cancellation())) {
      query.drain();
    }
    return (System.nanoTime() - start) / 1e6;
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
