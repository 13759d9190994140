package dev.dovetail.sql.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.dovetail.core.optimizer.Optimizer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs random queries on DuckDB, and on Dovetail under several settings, and fails on any
 * difference.
 *
 * <p>{@code -Ddovetail.fuzz.count} sets the number of queries and {@code -Ddovetail.fuzz.seed} the
 * seed of the first. A query and its tables depend on its own seed alone, so a count of 1 repeats a
 * failure, and then prints the tables too.
 */
final class DifferentialFuzzer {
  private static final int QUERIES_PER_DATABASE = 40;
  private static final int FAILURES_SHOWN = 5;
  private static final int ROWS_SHOWN = 5;

  /**
   * To stay quick, the default run prints only some plans as SQL. A run with a count prints all.
   */
  private static final int PRINT_EVERY = System.getProperty("dovetail.fuzz.count") == null ? 4 : 1;

  private record Failure(long seed, FuzzQuery query, List<String> settings, String problem) {
    @Override
    public String toString() {
      return "seed %d: %s%n%s;%n%s;%n"
          .formatted(seed, problem, String.join("; ", settings), query.sql());
    }
  }

  private final Workload workload;
  private final List<Failure> failures = new ArrayList<>();
  private final Set<Long> faultsOfDuckDb = new TreeSet<>();
  private int redrawn;
  private int withRows;

  DifferentialFuzzer(Workload workload) {
    this.workload = workload;
  }

  void run(int defaultCount) throws SQLException {
    int count = Integer.getInteger("dovetail.fuzz.count", defaultCount);
    long firstSeed = Long.getLong("dovetail.fuzz.seed", 0);
    List<String> tables = List.of();
    try (JdbcEngine dovetail = JdbcEngine.dovetail();
        JdbcEngine reference = JdbcEngine.duckDb()) {
      RoundTrip roundTrip = new RoundTrip(dovetail, reference);
      for (long seed = firstSeed; seed < firstSeed + count; seed++) {
        if (seed == firstSeed || seed % QUERIES_PER_DATABASE == 0) {
          tables = workload.tables().apply(new Dice(~Math.floorDiv(seed, QUERIES_PER_DATABASE)));
          dovetail.execute(tables);
          reference.execute(tables);
        }
        check(seed, dovetail, reference, roundTrip);
      }
      assertThat(roundTrip.unguardedShare()).isLessThan(0.2);
    }
    if (!faultsOfDuckDb.isEmpty()) {
      System.out.println("DuckDB's optimizer changed its answer for seeds " + faultsOfDuckDb);
    }
    if (!failures.isEmpty()) {
      String shortest =
          failures.stream()
              .sorted(Comparator.comparingInt(failure -> failure.query().sql().length()))
              .limit(FAILURES_SHOWN)
              .map(Failure::toString)
              .collect(Collectors.joining("\n"));
      fail(
          "%d of %d queries differ. The shortest:%n%s%n%s",
          failures.size(), count, shortest, count == 1 ? String.join(";\n", tables) + ";" : "");
    }
    // A generator whose queries are mostly refused, or mostly empty, would prove little.
    assertThat(redrawn)
        .as("queries that DuckDB refused, or that were too large")
        .isLessThan(10 + count / 4);
    assertThat(withRows).as("queries that returned rows").isGreaterThan(count / 2 - 10);
  }

  private void check(long seed, JdbcEngine dovetail, JdbcEngine reference, RoundTrip roundTrip)
      throws SQLException {
    Dice dice = new Dice(seed);
    FuzzQuery query;
    Optional<List<String>> expected;
    int attempts = 0;
    do {
      assertThat(attempts++)
          .as("attempts at a query that DuckDB answers, seed %d", seed)
          .isLessThan(20);
      query = workload.query().apply(dice);
      expected = answer(reference, query);
      redrawn += expected.isEmpty() ? 1 : 0;
      // An empty result hides most mistakes, so two in three of those are drawn again.
    } while (expected.isEmpty() || (expected.get().isEmpty() && attempts < 5 && dice.percent(67)));
    withRows += expected.get().isEmpty() ? 0 : 1;

    List<List<String>> runs = settings(dice);
    for (List<String> settings : runs) {
      dovetail.execute(settings);
      Optional<String> problem = difference(dovetail, query, expected.get());
      if (problem.isPresent() && isFaultOfDuckDb(dovetail, reference, query)) {
        faultsOfDuckDb.add(seed);
        continue;
      }
      if (problem.isEmpty() && settings.equals(runs.getLast()) && seed % PRINT_EVERY == 0) {
        problem = roundTrip.problem(query, expected.get(), dice);
      }
      if (problem.isPresent()) {
        failures.add(new Failure(seed, query, settings, problem.get()));
        return;
      }
    }
  }

  /** Whether DuckDB contradicts itself, and agrees with Dovetail once its optimizer is off. */
  private static boolean isFaultOfDuckDb(
      JdbcEngine dovetail, JdbcEngine reference, FuzzQuery query) {
    try {
      List<String> unoptimized = reference.queryUnoptimized(query.referenceSql(), query.ordered());
      return !unoptimized.equals(reference.query(query.referenceSql(), query.ordered()))
          && difference(dovetail, query, unoptimized).isEmpty();
    } catch (SQLException refused) {
      return false;
    }
  }

  private static Optional<List<String>> answer(JdbcEngine reference, FuzzQuery query) {
    try {
      return Optional.of(reference.query(query.referenceSql(), query.ordered()))
          .filter(rows -> rows.size() <= JdbcEngine.MAX_ROWS);
    } catch (SQLException refused) {
      return Optional.empty();
    }
  }

  private static Optional<String> difference(
      JdbcEngine dovetail, FuzzQuery query, List<String> expected) {
    try {
      List<String> actual = dovetail.query(query.sql(), query.ordered());
      return actual.equals(expected)
          ? Optional.empty()
          : Optional.of(
              "%d rows for DuckDB's %d; missing %s, extra %s"
                  .formatted(
                      actual.size(),
                      expected.size(),
                      without(expected, actual),
                      without(actual, expected)));
    } catch (SQLException | RuntimeException | AssertionError e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      return Optional.of(
          cause.toString().lines().findFirst().orElseThrow()
              + " at "
              + Arrays.stream(cause.getStackTrace()).limit(3).toList());
    }
  }

  private static List<String> without(List<String> rows, List<String> removed) {
    List<String> left = new ArrayList<>(rows);
    removed.forEach(left::remove);
    return left.subList(0, Math.min(ROWS_SHOWN, left.size()));
  }

  private List<List<String>> settings(Dice dice) {
    List<String> orders = dice.shuffled(List.of("auto", "dpsub", "greedy", "written"));
    List<String> filters = dice.shuffled(List.of("auto", "off", "runtime", "double_scan"));
    return IntStream.range(0, workload.runsPerQuery())
        .mapToObj(run ->
            List.of(
                "SET join_order = '" + orders.get(run) + "'",
                "SET join_filters = '" + filters.get(run) + "'",
                "SET conflict_detector = " + (run == 0 || dice.percent(70)),
                "SET fast_paths = " + (run == 0 || dice.percent(60)),
                "SET batch_size = " + (run == 0 ? 2048 : dice.pick(workload.batchSizes())),
                "SET disabled_rewrites = '"
                    + dice.maybe(run == 0 ? 0 : 30, () -> dice.pick(Optimizer.optionalPasses()))
                    + "'",
                "SET threads = " + dice.pick("1", "2", "4")))
        .toList();
  }
}
