package dev.dovetail.tools.compare;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Measures queries under several contenders.
 *
 * <p>They take turns, in another order each round, so that neither a noisy machine nor the run just
 * before favours one. The first run of each gives its checksum and row counts, and the next warm it
 * up. The rest are timed, until every ratio is known closely or the time is up. The race never
 * stops because a winner has appeared, as that would turn lucky streaks into verdicts.
 */
public final class OrderRace implements AutoCloseable {
  private static final int UNTIMED_RUNS = 3;
  private static final int FEWEST_TIMED_RUNS = 5;
  private static final int MOST_TIMED_RUNS = 500;

  /** The JIT compiler has compiled most of the planner after this many plans. */
  private static final int PLANS_TO_WARM_UP = 2000;

  private static final int TIMED_PLANS = 21;

  /**
   * How long to measure.
   *
   * @param runs the timed runs of each contender; null to go on until the ratios are tight
   * @param budget for one query's timed runs, which the contenders share equally
   * @param timeLimit stops a single run, and ends the repetition of a slow one
   */
  public record Effort(@Nullable Integer runs, Duration budget, Duration timeLimit) {}

  private final Effort effort;
  private final Random turns = new Random(0);
  private final ScheduledThreadPoolExecutor alarms = new ScheduledThreadPoolExecutor(1);
  private boolean hasRun;
  private boolean plannerIsWarm;

  public OrderRace(Effort effort) {
    this.effort = effort;
    alarms.setRemoveOnCancelPolicy(true);
  }

  /**
   * Measures one query's runs. Its planning times are of one cold call; see {@link #timePlanning}.
   *
   * @throws SqlException if it fails for any reason other than time or memory
   */
  public OrderComparison compare(String name, String sql, List<Contender> contenders) {
    long share = effort.budget().toNanos() / contenders.size();
    List<Entry> entries = contenders.stream().map(each -> new Entry(each, sql, share)).toList();
    entries.forEach(Entry::runFirst);
    warmUp(entries);
    for (int round = 0; needsRound(round, entries); round++) {
      shuffled(entries).stream().filter(Entry::mayRunAgain).forEach(Entry::runTimed);
    }
    return new OrderComparison(name, sql, entries.stream().map(Entry::measurement).toList());
  }

  /**
   * The comparison with the medians of warm planning times. A few runs do not warm the planner, so
   * the first call plans for as long as the budget allows.
   */
  public OrderComparison timePlanning(OrderComparison comparison) {
    List<Entry> entries =
        comparison.measurements().stream()
            .map(each -> new Entry(each.contender(), comparison.sql(), 0))
            .toList();
    if (!plannerIsWarm) {
      plan(entries, PLANS_TO_WARM_UP / entries.size(), effort.budget());
      plannerIsWarm = true;
    }
    plan(entries, 2 * TIMED_PLANS, effort.budget().dividedBy(5));
    List<Measurement> measurements = new ArrayList<>();
    for (int i = 0; i < entries.size(); i++) {
      Measurement before = comparison.measurements().get(i);
      List<Long> times = entries.get(i).planningNanos;
      long nanos =
          times.isEmpty()
              ? before.plan().nanos()
              : Measurement.median(
                  times.subList(
                      Math.max(times.size() / 2, times.size() - TIMED_PLANS), times.size()));
      Contender.Planned plan =
          new Contender.Planned(before.searches(), before.plan().shape(), nanos);
      measurements.add(new Measurement(before.contender(), plan, before.ending()));
    }
    return new OrderComparison(comparison.name(), comparison.sql(), measurements);
  }

  @Override
  public void close() {
    alarms.shutdownNow();
  }

  private void plan(List<Entry> entries, int rounds, Duration atMost) {
    long end = System.nanoTime() + atMost.toNanos();
    for (int round = 0; round < rounds && System.nanoTime() < end; round++) {
      shuffled(entries).forEach(Entry::plan);
    }
  }

  /** A slow contender has warmed up in its first run. The first query also warms up the JVM. */
  private void warmUp(List<Entry> entries) {
    long nanos = effort.runs() != null ? 0 : effort.budget().toNanos() / (hasRun ? 15 : 3);
    long end = System.nanoTime() + nanos;
    for (int round = 1;
        round < UNTIMED_RUNS || (round < MOST_TIMED_RUNS && System.nanoTime() < end);
        round++) {
      entries.stream()
          .filter(entry -> entry.spentNanos < effort.timeLimit().toNanos() / 10)
          .forEach(Entry::runUntimed);
    }
    hasRun = true;
  }

  private boolean needsRound(int round, List<Entry> entries) {
    List<Entry> running = entries.stream().filter(Entry::mayRunAgain).toList();
    if (running.isEmpty()) {
      return false;
    }
    if (effort.runs() != null) {
      return round < effort.runs();
    }
    return round < Ratio.ENOUGH_PAIRS
        || (round < MOST_TIMED_RUNS
            && running.stream()
                .anyMatch(entry -> running.stream().anyMatch(entry::isUndecidedAgainst)));
  }

  private List<Entry> shuffled(List<Entry> entries) {
    List<Entry> order = new ArrayList<>(entries);
    Collections.shuffle(order, turns);
    return order;
  }

  /** One contender's progress on one query. */
  private final class Entry {
    private final Contender contender;
    private final String sql;
    private final long shareNanos;
    private final List<Long> planningNanos = new ArrayList<>();
    private final List<Long> runNanos = new ArrayList<>();
    private Contender.Planned plan = new Contender.Planned(List.of(), "", 0);
    private Contender.@Nullable Answer answer;
    private Measurement.@Nullable Stopped stopped;
    private long spentNanos;
    private long timedNanos;

    Entry(Contender contender, String sql, long shareNanos) {
      this.contender = contender;
      this.sql = sql;
      this.shareNanos = shareNanos;
    }

    void plan() {
      withinLimit(cancellation -> {
        plan = contender.plan(sql, cancellation);
        planningNanos.add(plan.nanos());
      });
    }

    void runFirst() {
      plan();
      withinLimit(cancellation -> answer = contender.answer(sql, cancellation));
    }

    void runUntimed() {
      withinLimit(cancellation -> contender.time(sql, cancellation));
    }

    void runTimed() {
      long before = spentNanos;
      withinLimit(cancellation -> runNanos.add(contender.time(sql, cancellation)));
      timedNanos += spentNanos - before;
    }

    boolean mayRunAgain() {
      long limit = effort.timeLimit().toNanos();
      if (effort.runs() != null) {
        return stopped == null && spentNanos <= limit;
      }
      boolean owesRuns = runNanos.size() < FEWEST_TIMED_RUNS;
      return stopped == null
          && (timedNanos < shareNanos || owesRuns)
          && spentNanos <= limit + shareNanos;
    }

    boolean isUndecidedAgainst(Entry other) {
      return other.contender.name().equals(Contender.BASELINE)
          && other.contender.filters().equals(contender.filters())
          && !other.plan.shape().equals(plan.shape())
          && !Ratio.of(other.runNanos, runNanos).isTight();
    }

    Measurement measurement() {
      Measurement.Ending ending =
          answer == null
              ? Objects.requireNonNull(stopped)
              : new Measurement.Finished(
                  answer.joinRows(),
                  answer.resultRows(),
                  answer.checksum(),
                  runNanos.isEmpty() ? List.of(answer.nanos()) : List.copyOf(runNanos));
      return new Measurement(contender, plan, ending);
    }

    private void withinLimit(Consumer<Cancellation> work) {
      if (stopped != null) {
        return;
      }
      long limit = effort.timeLimit().toNanos();
      String reason =
          "over " + BigDecimal.valueOf(limit, 9).stripTrailingZeros().toPlainString() + " s";
      Cancellation cancellation = new Cancellation();
      Future<?> alarm =
          alarms.schedule(() -> cancellation.cancel(reason), limit, TimeUnit.NANOSECONDS);
      long start = System.nanoTime();
      try {
        work.accept(cancellation);
      } catch (RuntimeException e) {
        if (cancellation.isCancelled()) {
          stopped = new Measurement.Stopped(reason, limit);
        } else if (e instanceof SqlException error && error.code() == ErrorCode.OUT_OF_MEMORY) {
          stopped = new Measurement.Stopped("out of memory", System.nanoTime() - start);
        } else {
          throw e;
        }
      } finally {
        alarm.cancel(false);
        spentNanos += System.nanoTime() - start;
      }
    }
  }
}
