package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.optimizer.OptimizedQuery;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.pipeline.Sink;
import dev.dovetail.exec.profile.QueryProfile;
import dev.dovetail.exec.schedule.Execution;
import dev.dovetail.exec.task.ParallelTime;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.sql.explain.Timings;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A planned query. It runs as its rows are asked for; its plan and profile outlive closing it. */
public final class RunningQuery implements AutoCloseable {
  private final StatementScope scope;
  private final OptimizedQuery optimized;
  private final Execution execution;
  private final Timings planning;
  private long runNanos;

  RunningQuery(
      StatementScope scope, OptimizedQuery optimized, Execution execution, Timings planning) {
    this.scope = scope;
    this.optimized = optimized;
    this.execution = execution;
    this.planning = planning;
  }

  public List<String> names() {
    return optimized.query().names();
  }

  public List<SqlType> types() {
    return optimized.query().columns().stream().map(Column::type).toList();
  }

  public OptimizedQuery optimized() {
    return optimized;
  }

  /** The tables that are files, and the options with which each was opened. */
  public Map<Table, Map<String, String>> files() {
    return scope.files().options();
  }

  /** Estimates before the run, and measurements too after it. */
  public QueryProfile profile() {
    return execution.profile();
  }

  public ParallelTime parallelTime() {
    return execution.parallelTime();
  }

  /** The run's time is that spent in {@link #next} so far. */
  public Timings timings() {
    return planning.withRun(runNanos);
  }

  /** The next rows, which may be kept, or null at the end. */
  public @Nullable Rows next() {
    return this.<@Nullable Rows>run(execution::next);
  }

  /** Runs to the end, and returns the sink, which has had all the rows. */
  <S extends Sink> S runInto(S sink) {
    return run(() -> {
      execution.runInto(sink);
      return sink;
    });
  }

  private <T extends @Nullable Object> T run(Supplier<T> work) {
    long start = System.nanoTime();

    try {
      return scope.<T>guard(() -> withFilesChecked(work));
    } finally {
      runNanos += System.nanoTime() - start;
    }
  }

  /** If a cache file changed during the work, that is the error, whatever rows or fault it gave. */
  private <T extends @Nullable Object> T withFilesChecked(Supplier<T> work) {
    try {
      return work.get();
    } finally {
      scope.catalog().checkCacheFiles();
    }
  }

  /** Runs to the end, discarding the rows, and returns how many there were. */
  public long drain() {
    long count = 0;
    for (Rows rows = next(); rows != null; rows = next()) {
      count += rows.rowCount();
    }
    return count;
  }

  @Override
  public void close() {
    scope.close();
  }
}
