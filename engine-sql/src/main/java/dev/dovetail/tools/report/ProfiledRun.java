package dev.dovetail.tools.report;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.optimizer.OptimizedQuery;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.profile.QueryProfile;
import dev.dovetail.sql.explain.Timings;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;

/**
 * A query that has run to its end with every operator timed.
 *
 * @param runs how often it ran; the measurements are of the fastest run, which was the least
 *     disturbed
 */
public record ProfiledRun(
    OptimizedQuery query, QueryProfile profile, Timings timings, Settings settings, int runs) {
  private static final int MOST_WARM_RUNS = 10;
  private static final long WARM_UP_NANOS = 1_000_000_000L;

  /** The measurements of a query that the caller has read to its end. */
  public static ProfiledRun of(RunningQuery finished, Settings settings, int runs) {
    return new ProfiledRun(
        finished.optimized(), finished.profile(), finished.timings(), settings, runs);
  }

  /** Runs a query that many times. */
  public static ProfiledRun repeat(SqlSession session, String sql, int runs) {
    return run(session, sql, runs, Long.MAX_VALUE);
  }

  /** Repeats a query for about a second, because a first run mostly measures the JIT compiler. */
  public static ProfiledRun warm(SqlSession session, String sql) {
    return run(session, sql, MOST_WARM_RUNS, WARM_UP_NANOS);
  }

  private static ProfiledRun run(SqlSession session, String sql, int mostRuns, long mostNanos) {
    long spent = 0;
    RunningQuery fastest = null;
    for (int run = 1; ; run++) {
      try (RunningQuery query = session.plan(sql, true, new Cancellation())) {
        query.drain();
        spent += query.timings().runNanos();
        if (fastest == null || query.timings().runNanos() < fastest.timings().runNanos()) {
          fastest = query;
        }
        if (run >= mostRuns || spent > mostNanos) {
          return of(fastest, session.settings(), run);
        }
      }
    }
  }

  /** The time of all operators, summed over threads. */
  long operatorNanos() {
    return profile.operators().stream()
        .mapToLong(operator -> operator.counters().nanos.sum())
        .sum();
  }
}
