package dev.dovetail.bench;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.task.ParallelTime;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.sql.session.RowCursor;
import dev.dovetail.sql.session.RunningQuery;
import dev.dovetail.sql.session.SqlSession;
import dev.dovetail.tools.compare.Checksum;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;

/**
 * Runs TPC-H in two ways on one session, in turn as a {@link Race} does, but with a view inside
 * each query. Every run of a query must give the same rows.
 */
final class PairedRuns {
  /** The serial share is the part of the work during which only one thread ran. */
  record Run(double millis, double planningMillis, double serialShare) {}

  /** By task and side, the timed runs. */
  private final List<List<List<Run>>> runs = new ArrayList<>();

  private final Map<Task, Long> checksums = new HashMap<>();
  private final List<Task> tasks;

  /**
   * @param prepare readies the session for side 0 or 1, and returns whether to time each operator
   */
  PairedRuns(SqlSession session, BenchOptions options, IntPredicate prepare) {
    tasks = Workloads.tpch().stream().filter(options::selects).toList();
    if (tasks.isEmpty()) {
      throw new IllegalArgumentException("No such query; there are 1 to 22");
    }
    tasks.forEach(_ -> runs.add(List.of(new ArrayList<>(), new ArrayList<>())));
    for (int pass = -1 - options.warmup; pass < Math.max(1, options.rounds); pass++) {
      for (int task = 0; task < tasks.size(); task++) {
        for (int turn = 0; turn < 2; turn++) {
          int side = Math.floorMod(pass + task + turn, 2);
          Run run = run(session, tasks.get(task), prepare.test(side));
          if (pass >= 0) {
            runs.get(task).get(side).add(run);
          }
        }
      }
    }
  }

  List<Task> tasks() {
    return tasks;
  }

  double median(int task, int side, ToDoubleFunction<Run> measure) {
    return Race.median(runs.get(task).get(side).stream().mapToDouble(measure).toArray());
  }

  private Run run(SqlSession session, Task task, boolean timed) {
    long start = System.nanoTime();
    try (RunningQuery query = session.plan(task.sql(), timed, new Cancellation())) {
      long planned = System.nanoTime();
      Queue<Rows> batches = new ArrayDeque<>();
      for (Rows rows = query.next(); rows != null; rows = query.next()) {
        batches.add(rows);
      }
      long nanos = System.nanoTime() - start;
      check(task, new RowCursor(query.names(), query.types(), batches::poll), query.names().size());
      ParallelTime parallel = query.parallelTime();
      double serial = nanos - parallel.wallNanos();
      return new Run(
          nanos / 1e6, (planned - start) / 1e6, serial / (serial + parallel.threadNanos()));
    }
  }

  private void check(Task task, RowCursor rows, int columns) {
    Checksum checksum = new Checksum();
    while (rows.next()) {
      checksum.add(rows, columns);
    }
    if (checksums.computeIfAbsent(task, _ -> checksum.value()) != checksum.value()) {
      throw new IllegalStateException(task.name() + " gave different rows in two runs");
    }
  }
}
