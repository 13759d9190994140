package dev.dovetail.tools.compare;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.joinorder.JoinSearch;
import dev.dovetail.core.settings.JoinFilters;
import dev.dovetail.core.settings.JoinOrder;
import dev.dovetail.sql.session.RowCursor;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Measures queries under the written, greedy and DPsub orders. It does so with join filters off as
 * well as on, since filters shrink the inputs of a bad order and so hide it.
 *
 * <p>The contestants take turns, so that a noisy machine favours none. The first run of each gives
 * its checksum and row counts, the next warm it up, and the rest are timed.
 */
public final class OrderRace implements AutoCloseable {
  private static final List<JoinOrder> ORDERS =
      List.of(JoinOrder.WRITTEN, JoinOrder.GREEDY, JoinOrder.DPSUB);
  private static final int UNTIMED_RUNS = 3;

  private final SqlSession template;
  private final int timedRuns;
  private final Duration timeLimit;
  private final ScheduledThreadPoolExecutor alarms = new ScheduledThreadPoolExecutor(1);

  /**
   * @param template supplies the database and all other settings, and is left as it is
   * @param timeLimit stops a single run, and ends the repetition of a slow one
   */
  public OrderRace(SqlSession template, int timedRuns, Duration timeLimit) {
    this.template = template;
    this.timedRuns = timedRuns;
    this.timeLimit = timeLimit;
    alarms.setRemoveOnCancelPolicy(true);
  }

  /**
   * Measures one query.
   *
   * @throws SqlException if it fails for any reason other than time or memory
   */
  public OrderComparison compare(String name, String sql) {
    JoinFilters chosen = template.settings().joinFilters();
    List<Contestant> contestants = new ArrayList<>();
    for (JoinFilters filters :
        List.of(JoinFilters.OFF, chosen == JoinFilters.OFF ? JoinFilters.AUTO : chosen)) {
      ORDERS.forEach(order -> contestants.add(new Contestant(order, filters)));
    }
    try (SqlSession session = template.engine().connect()) {
      template.settingsAsText().forEach(session::set);
      for (int round = 0; round - UNTIMED_RUNS < timedRuns; round++) {
        contestants.forEach(contestant -> contestant.runAgain(session, sql));
      }
    }
    return new OrderComparison(
        name, sql, contestants.stream().map(Contestant::measurement).toList());
  }

  @Override
  public void close() {
    alarms.shutdownNow();
  }

  private final class Contestant {
    private final JoinOrder order;
    private final JoinFilters filters;
    private final Checksum checksum = new Checksum();
    private final List<Long> planningNanos = new ArrayList<>();
    private final List<Long> runNanos = new ArrayList<>();
    private List<JoinSearch> searches = List.of();
    private long joinRows;
    private long spentNanos;
    private @Nullable String stopReason;

    Contestant(JoinOrder order, JoinFilters filters) {
      this.order = order;
      this.filters = filters;
    }

    void runAgain(SqlSession session, String sql) {
      if (stopReason != null || spentNanos > timeLimit.toNanos()) {
        return;
      }
      session.set("join_order", order.name());
      session.set("join_filters", filters.name());
      Cancellation cancellation = new Cancellation();
      String seconds =
          BigDecimal.valueOf(timeLimit.toNanos(), 9).stripTrailingZeros().toPlainString();
      Future<?> alarm =
          alarms.schedule(
              () -> cancellation.cancel("over " + seconds + " s"),
              timeLimit.toNanos(),
              TimeUnit.NANOSECONDS);
      long start = System.nanoTime();
      try (RunningQuery query = session.plan(sql, false, cancellation)) {
        run(query);
      } catch (SqlException e) {
        if (e.code() != ErrorCode.OUT_OF_MEMORY && !cancellation.isCancelled()) {
          throw e;
        }
        stopReason = e.code() == ErrorCode.OUT_OF_MEMORY ? "out of memory" : e.getMessage();
      } finally {
        alarm.cancel(false);
        spentNanos += System.nanoTime() - start;
      }
    }

    private void run(RunningQuery query) {
      searches = query.optimized().joinSearches();
      planningNanos.add(query.timings().planningNanos());
      if (runNanos.isEmpty()) {
        int columns = query.names().size();
        for (RowCursor row = new RowCursor(query.names(), query.types(), query::next);
            row.next(); ) {
          checksum.add(row, columns);
        }
        joinRows =
            query.profile().operators().stream()
                .filter(operator -> operator.kind().isJoin())
                .mapToLong(join -> join.counters().rowsOut.sum())
                .sum();
      } else {
        query.drain();
      }
      runNanos.add(query.timings().runNanos());
    }

    Measurement measurement() {
      Measurement.Ending ending =
          runNanos.isEmpty()
              ? new Measurement.Stopped(Objects.requireNonNull(stopReason))
              : new Measurement.Finished(
                  joinRows, checksum.rows(), checksum.value(), warm(runNanos));
      return new Measurement(
          order, filters, searches, Measurement.median(warm(planningNanos)), ending);
    }

    /** The times after the warm-up, ascending, or else the last one. */
    private static List<Long> warm(List<Long> times) {
      return times.stream().skip(Math.clamp(times.size() - 1, 0, UNTIMED_RUNS)).sorted().toList();
    }
  }
}
