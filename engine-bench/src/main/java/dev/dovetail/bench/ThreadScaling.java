package dev.dovetail.bench;

import dev.dovetail.bench.PairedRuns.Run;
import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.sql.session.SqlSession;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;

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

  private ThreadScaling() {}

  /** Prints the medians, and returns the exit status. */
  static int report(SqlSession session, BenchOptions options) {
    List<List<Double>> loops = List.of(new ArrayList<>(), new ArrayList<>());
    PairedRuns runs =
        new PairedRuns(
            session,
            options,
            side -> {
              int threads = side == 0 ? 1 : options.threads;
              session.set("threads", String.valueOf(threads));
              loops.get(side).add(loopMillis(threads));
              return false;
            });
    double[] loopGains = new double[loops.getFirst().size()];
    Arrays.setAll(loopGains, i -> loops.getFirst().get(i) / loops.getLast().get(i));
    System.out.printf(
        "TPC-H on 1 and %d threads, scale %s; the median of %d passes after %d; times in ms%n%n",
        options.threads, options.scaleText(), Math.max(1, options.rounds), options.warmup + 1);
    print(runs.tasks(), runs, Race.median(loopGains));
    return 0;
  }

  private static void print(List<Task> tasks, PairedRuns runs, double loopGain) {
    System.out.println("query        one       all  planning    gain  serial  on 16  on 64");
    double[] gains = new double[tasks.size()];
    for (int i = 0; i < tasks.size(); i++) {
      double one = runs.median(i, 0, Run::millis);
      double all = runs.median(i, 1, Run::millis);
      double serial = runs.median(i, 1, Run::serialShare);
      gains[i] = one / all;
      System.out.printf(
          Locale.ROOT,
          "%-6s %9.1f %9.1f %9.1f %6.2fx %6.1f%% %5.1fx %5.1fx%n",
          tasks.get(i).name(),
          one,
          all,
          runs.median(i, 1, Run::planningMillis),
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

  private static double amdahl(double serialShare, int cores) {
    return 1 / (serialShare + (1 - serialShare) / cores);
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
