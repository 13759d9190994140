package dev.dovetail.bench;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.sql.session.RunningQuery;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** Sets the rate at which Q1 and Q6 get through their columns beside that of a bare sum. */
final class Bandwidth {
  private static final int SLICE = 1 << 20;

  private Bandwidth() {}

  static int report(Testbed testbed, BenchOptions options) throws SQLException {
    List<Task> tasks = Workloads.tpch();
    List<Race.Standing> standings =
        Race.run(
            tasks, List.of(testbed.dovetail("Dovetail", Map.of())), options.warmup, options.rounds);
    double bandwidth = bytesPerSecond(options);
    System.out.printf(
        Locale.ROOT,
        "Summing an array on %d threads reads %.1f GB/s.%n",
        options.threads,
        bandwidth / 1e9);
    for (int index : new int[] {0, 5}) {
      Race.Standing standing = standings.get(index);
      if (standing.problem() != null) {
        System.out.println(standing.task() + ": " + standing.problem());
        return 1;
      }
      try (RunningQuery query =
          testbed.session().plan(tasks.get(index).sql(), false, new Cancellation())) {
        long bytes = scannedBytes(query.optimized().query().plan());
        double rate = bytes / (standing.warm()[0] / 1000);
        System.out.printf(
            Locale.ROOT,
            "%s covers %s of columns in %.1f ms: %.1f GB/s, %.0f%% of that.%n",
            standing.task(),
            MemoryPool.describe(bytes),
            standing.warm()[0],
            rate / 1e9,
            100 * rate / bandwidth);
      }
    }
    return 0;
  }

  private static long scannedBytes(Plan plan) {
    if (plan instanceof Scan scan) {
      return ((StoredTable) scan.table())
          .chunks().stream()
              .mapToLong(chunk ->
                  scan.ordinals().stream()
                      .mapToLong(ordinal -> (long) chunk.column(ordinal).width() * chunk.rowCount())
                      .sum())
              .sum();
    }
    return plan.inputs().stream().mapToLong(Bandwidth::scannedBytes).sum();
  }

  /**
   * The best of several passes over an array that, from scale 1, is a gigabyte: beyond any cache.
   */
  private static double bytesPerSecond(BenchOptions options) {
    int slices = (int) Math.clamp(128 * options.scale, 2, 128);
    long[] data = new long[slices * SLICE];
    Arrays.fill(data, 1);
    Workers workers = new Workers(options.threads, new Cancellation());
    long best = Long.MAX_VALUE;
    for (int pass = 0; pass < 10; pass++) {
      LongAdder total = new LongAdder();
      long start = System.nanoTime();
      workers.forEach(slices, slice -> total.add(sum(data, slice * SLICE)));
      best = Math.min(best, System.nanoTime() - start);
      if (total.sum() != data.length) {
        throw new AssertionError("the sum skipped part of the array");
      }
    }
    return 1e9 * Long.BYTES * data.length / best;
  }

  private static long sum(long[] data, int from) {
    long sum = 0;
    for (int i = from; i < from + SLICE; i++) {
      sum += data[i];
    }
    return sum;
  }
}
