package dev.dovetail.exec.schedule;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.optimizer.Replanner;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.joinfilter.FilterRoutes;
import dev.dovetail.exec.joinfilter.SourceStates;
import dev.dovetail.exec.lower.PhysicalPlanner;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.pipeline.Pipeline;
import dev.dovetail.exec.pipeline.Sink;
import dev.dovetail.exec.profile.Counters;
import dev.dovetail.exec.profile.QueryProfile;
import dev.dovetail.exec.task.ParallelTime;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Rows;
import org.jspecify.annotations.Nullable;

/** One run of an optimized query. One thread reads it; any may cancel it. */
public final class Execution implements AutoCloseable {
  private final Query query;
  private final PhysicalNode plan;
  private final MemoryAccount memory;
  private final PhysicalPlanner planner;
  private final PlanProperties properties;
  private final RunContext run;
  private @Nullable Replanner replanner;
  private final ResultQueue result;
  private boolean deep;
  private boolean started;

  private Execution(
      Query query,
      CardinalityEstimator estimator,
      Settings settings,
      MemoryPool pool,
      Cancellation cancellation,
      boolean timed) {
    this.query = query;
    this.planner = new PhysicalPlanner(estimator, settings);
    this.properties = estimator.properties();
    this.plan = planner.plan(query);
    this.memory = pool.open("the query");
    this.run =
        new RunContext(
            settings,
            new Workers(settings.threads(), cancellation),
            new QueryProfile(plan, memory),
            timed,
            new FilterRoutes(plan),
            new SourceStates());
    this.result =
        new ResultQueue(
            query.columns().stream().map(Column::type).toList(),
            memory.child("the result"),
            pool,
            run.workers());
  }

  /**
   * Chooses the physical plan, and runs nothing yet. The caller keeps the scanned tables retained
   * until {@link #close}.
   *
   * @param timed whether to time each operator; rows and memory are always counted
   */
  public static Execution prepare(
      Query query,
      CardinalityEstimator estimator,
      Settings settings,
      MemoryPool pool,
      Cancellation cancellation,
      boolean timed) {
    return new Execution(query, estimator, settings, pool, cancellation, timed);
  }

  /** Lets the run order its remaining joins again, if a build side is far from its estimate. */
  public void replanWith(Replanner optimizer) {
    replanner = optimizer;
  }

  public QueryProfile profile() {
    return run.profile();
  }

  public ParallelTime parallelTime() {
    return run.workers().parallelTime();
  }

  /** Tells that the query nests deeply, so that only threads with large stacks may run it. */
  public void needDeepStacks() {
    deep = true;
  }

  /** The next rows of the result, which are safe to keep; null after the last. */
  public @Nullable Rows next() {
    if (!started) {
      started = true;

      Flow flow = openResult();
      result.start(
          flow,
          plan.header().estimatedRows(),
          deep,
          workers -> run.runnerOf(flow, targetOf(result), workers));
    }
    return result.take();
  }

  /** In place of {@link #next}: gives the whole result to the sink, and finishes the sink. */
  public void runInto(Sink sink) {
    run.runnerOf(openResult(), targetOf(sink)).runUntil(() -> false);
    sink.finish();
  }

  private Flow openResult() {
    PlanStages stages = new PlanStages(run);
    if (replanner != null) {
      stages.joins().reportTo(new Replanning(query, planner, properties, replanner, run)::built);
    }
    try {
      return Scheduler.run(stages.open(plan), run.workers()).keep(query.columns());
    } catch (Replanning.Switch next) {
      run.profile().switchTo(next.plan);
      PlanStages rest =
          new PlanStages(
              new RunContext(
                  run.settings(),
                  run.workers(),
                  run.profile(),
                  run.timed(),
                  new FilterRoutes(next.plan),
                  new SourceStates()));
      next.finished.forEach(rest::store);
      return Scheduler.run(rest.open(next.plan), run.workers()).keep(query.columns());
    }
  }

  /** The result's sink is no operator of the plan, so no profile shows its counters. */
  private static Pipeline.Target targetOf(Sink sink) {
    Counters unreported = new Counters();
    return new Pipeline.Target(sink, -1, unreported, unreported.rowsIn);
  }

  /** Stops the run, waits until no thread is in it, and frees its memory. */
  @Override
  public void close() {
    result.close();
    memory.close();
  }
}
