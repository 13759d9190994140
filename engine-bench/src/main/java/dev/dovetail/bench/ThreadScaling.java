package dev.dovetail.bench;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.task.ParallelTime;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToDoubleFunction;

/**
 * What further threads gain on TPC-H, beside what they gain on a plain loop that shares nothing.
 * Each query's profile also gives its serial share, and Amdahl's law the gain that this allows on
 * more cores than the machine has.
 */
final class ThreadScaling {
  private static final int LOOP_STEPS = 1000;
  private static final long[] LOOP_DATA = new SplittableRandom(1).longs(4096).toArray();

  /** Keeps the JIT compiler from deleting the loop. */
  private static final LongAdder LOOP_SUM = new LongAdder();

  private record Run(double millis, double planningMillis, double serialShare) {}

  private ThreadScaling() {}

  /** Prints the medians, and returns the exit status. */
  static int report(SqlSession session, BenchOptions options) {
    List<Task> tasks = Workloads.tpch().stream().filter(options::selects).toList();
    int rounds = Math.max(1, options.rounds);
    Run[][][] runs = new Run[tasks.size()][2][rounds];
    double[] loopGains = new double[tasks.size() * rounds];
    for (int pass = -1 - options.warmup; pass < rounds; pass++) {
      // Warm-up passes write to the first round's place, which that round then overwrites.
      int round = Math.max(0, pass);
      for (int i = 0; i < tasks.size(); i++) {
        double[] loopMillis = new double[2];
        for (int turn = 0; turn < 2; turn++) {
          int side = Math.floorMod(pass + i + turn, 2);
          int threads = side == 0 ? 1 : options.threads;
          session.set("threads", String.valueOf(threads));
          runs[i][side][round] = run(session, tasks.get(i).sql());
          loopMillis[side] = loopMillis(threads);
        }
        loopGains[round * tasks.size() + i] = loopMillis[0] / loopMillis[1];
      }
    }
    System.out.printf(
        "TPC-H on 1 and %d threads, scale %s; the median of %d passes after %d; times in ms%n%n",
        options.threads, options.scaleText(), rounds, options.warmup + 1);
    print(tasks, runs, Race.median(loopGains));
    return 0;
  }

  private static void print(List<Task> tasks, Run[][][] runs, double loopGain) {
    System.out.println("query        one       all  planning    gain  serial  on 16  on 64");
    double[] gains = new double[tasks.size()];
    for (int i = 0; i < tasks.size(); i++) {
      double one = median(runs[i][0], Run::millis);
      double all = median(runs[i][1], Run::millis);
      double serial = median(runs[i][1], Run::serialShare);
      gains[i] = one / all;
      System.out.printf(
          Locale.ROOT,
          "%-6s %9.1f %9.1f %9.1f %6.2fx %6.1f%% %5.1fx %5.1fx%n",
          tasks.get(i).name(),
          one,
          all,
          median(runs[i][1], Run::planningMillis),
          gains[i],
          100 * serial,
          amdahl(serial, 16),
          amdahl(serial, 64));
    }
    double gain = Report.geometricMean(gains);
    System.out.printf(
        Locale.ROOT,
        "%nThe queries gain %.2fx in the geometric mean, which is %.0f%% of a plain loop's %.2fx.%n",
        gain,
        100 * gain / loopGain,
        loopGain);
  }

  private static double median(Run[] runs, ToDoubleFunction<Run> measure) {
    return Race.median(Arrays.stream(runs).mapToDouble(measure).toArray());
  }

  private static double amdahl(double serialShare, int cores) {
    return 1 / (serialShare + (1 - serialShare) / cores);
  }

  private static Run run(SqlSession session, String sql) {
    long start = System.nanoTime();
    long planned;
    ParallelTime parallel;
    try (RunningQuery query = session.plan(sql, false, new Cancellation())) {
      planned = System.nanoTime();
      query.drain();
      parallel = query.parallelTime();
    }
    long nanos = System.nanoTime() - start;
    double serial = nanos - parallel.wallNanos();
    return new Run(
        nanos / 1e6, (planned - start) / 1e6, serial / (serial + parallel.threadNanos()));
  }

  private static double loopMillis(int threads) {
    long start = System.nanoTime();
    new Workers(threads, new Cancellation())
        .forEach(LOOP_STEPS, step -> LOOP_SUM.add(mixedSum(step)));
    return (System.nanoTime() - start) / 1e6;
  }

  private static long mixedSum(int salt) {
    long sum = 0;
    for (int repeat = 0; repeat < 4; repeat++) {
      for (long value : LOOP_DATA) {
        sum += LOOP_DATA[(int) (value + salt + repeat) & (LOOP_DATA.length - 1)];
      }
    }
    return sum;
  }
}
