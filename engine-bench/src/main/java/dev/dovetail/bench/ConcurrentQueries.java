package dev.dovetail.bench;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Many sessions at once: their total throughput, and how a short query fares beside a long one. */
final class ConcurrentQueries {
  private static final int SESSIONS = 16;
  private static final int SHORT_RUNS = 50;

  /** Joins every row with every other, on values too varied to group, until it is cancelled. */
  private static final String ENDLESS =
      "SELECT count(*) FROM lineitem a, lineitem b WHERE (a.l_orderkey * a.l_partkey + b.l_orderkey * b.l_partkey) % 7 = 3";

  private ConcurrentQueries() {}

  /** Prints the medians, and returns the exit status. */
  static int report(Testbed testbed, BenchOptions options)
      throws SQLException, InterruptedException, ExecutionException {
    List<Task> tasks = Workloads.tpch().stream().filter(options::selects).toList();
    List<Contender> sessions = new ArrayList<>();
    List<Callable<Integer>> streams = new ArrayList<>();
    for (int i = 0; i < SESSIONS; i++) {
      Contender session = testbed.dovetail("session " + i, Map.of());
      List<Task> shuffled = new ArrayList<>(tasks);
      Collections.shuffle(shuffled, new Random(i));
      sessions.add(session);
      streams.add(() -> runAll(session, shuffled));
    }
    double[][] millis = new double[2][Math.max(1, options.rounds)];
    for (int pass = -options.warmup; pass < millis[0].length; pass++) {
      for (int turn = 0; turn < 2; turn++) {
        int side = Math.floorMod(pass + turn, 2);
        millis[side][Math.max(0, pass)] = millis(streams, side == 0 ? 1 : SESSIONS);
      }
    }
    double inTurn = Race.median(millis[0]);
    double atOnce = Race.median(millis[1]);
    System.out.printf(
        Locale.ROOT,
        "%d streams of %d TPC-H queries at scale %s take %.0f ms in turn and %.0f ms at once:"
            + " %.0f%% of the throughput.%n",
        SESSIONS,
        tasks.size(),
        options.scaleText(),
        inTurn,
        atOnce,
        100 * inTurn / atOnce);
    reportShortQuery(sessions.getFirst(), sessions.getLast(), Workloads.tpch().get(5));
    System.out.printf(
        "The pool has %d threads.%n",
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().startsWith("dovetail-worker"))
            .count());
    return 0;
  }

  private static int runAll(Contender session, List<Task> tasks) throws SQLException {
    int rows = 0;
    for (Task task : tasks) {
      rows += session.fetch(task.sql()).size();
    }
    return rows;
  }

  private static double millis(List<Callable<Integer>> streams, int atOnce)
      throws InterruptedException, ExecutionException {
    try (ExecutorService clients = Executors.newFixedThreadPool(atOnce)) {
      long start = System.nanoTime();
      for (Future<Integer> stream : clients.invokeAll(streams)) {
        stream.get();
      }
      return (System.nanoTime() - start) / 1e6;
    }
  }

  private static void reportShortQuery(Contender session, Contender other, Task task)
      throws SQLException {
    double[] alone = repeated(session, task);
    try (Statement endless = other.connection().createStatement();
        ExecutorService client = Executors.newSingleThreadExecutor()) {
      Future<Boolean> running = client.submit(() -> endless.execute(ENDLESS));
      double[] beside = repeated(session, task);
      if (running.isDone()) {
        throw new IllegalStateException("the long query ended before the short ones");
      }
      while (!running.isDone()) {
        endless.cancel();
      }
      System.out.printf(
          Locale.ROOT,
          "%s takes %.1f ms alone, and beside an endless query %.1f ms, at worst %.1f ms.%n",
          task.name(),
          Race.median(alone),
          Race.median(beside),
          Arrays.stream(beside).max().orElseThrow());
    }
  }

  private static double[] repeated(Contender session, Task task) throws SQLException {
    double[] millis = new double[SHORT_RUNS];
    for (int run = 0; run < SHORT_RUNS; run++) {
      long start = System.nanoTime();
      session.fetch(task.sql());
      millis[run] = (System.nanoTime() - start) / 1e6;
    }
    return millis;
  }
}
