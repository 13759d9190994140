package dev.dovetail.exec.pipeline;

import dev.dovetail.exec.profile.QueryProfile;
import dev.dovetail.exec.task.Workers;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Pushes the morsels of some pipelines into one target: one pipeline after another, each on all
 * threads. It can pause between morsels, and then holds no thread.
 */
public final class PipelineRunner {
  private final Queue<Pipeline> pipelines;
  private final Pipeline.Target target;
  private final Workers workers;
  private final @Nullable QueryProfile timeline;

  /** By slot, the drivers of the first pipeline in the queue. */
  private final @Nullable OpenDriver[] drivers;

  private final AtomicInteger morselsDone = new AtomicInteger();
  private long morselsOfEarlierPipelines;

  /**
   * @param timeline where to record each thread's span; null runs the pipelines untimed
   */
  public PipelineRunner(
      List<Pipeline> pipelines,
      Pipeline.Target target,
      Workers workers,
      @Nullable QueryProfile timeline) {
    this.pipelines = new ArrayDeque<>(pipelines);
    this.target = target;
    this.workers = workers;
    this.timeline = timeline;
    this.drivers = new OpenDriver[workers.threads()];
  }

  /** Runs until the sink has all that it wants, and returns true, or until told to pause. */
  public boolean runUntil(BooleanSupplier pause) {
    for (; !pipelines.isEmpty() && !target.sink().isSatisfied(); pipelines.remove()) {
      Pipeline pipeline = pipelines.element();
      boolean paused = false;
      try {
        do {
          paused = !runMorsels(pipeline, pause);
        } while (!paused && !target.sink().isSatisfied() && pipeline.source().refill());
      } finally {
        if (!paused) {
          closeDrivers(pipeline);
        }
      }
      if (paused) {
        return false;
      }
    }
    return true;
  }

  /**
   * Runs the only pipeline over what its source holds now, and keeps the drivers for the next call.
   * That makes a round of a recursion cheap, however few rows it has.
   */
  public void runRound() {
    Pipeline pipeline = pipelines.element();
    if (pipeline.source().morselCount() == 1) {
      runMorsel(0, pipeline, 0);
      morselsOfEarlierPipelines += morselsDone.getAndSet(0);
    } else {
      runMorsels(pipeline, () -> false);
    }
  }

  /** Follows the last {@link #runRound}. */
  public void endRounds() {
    closeDrivers(pipelines.remove());
  }

  /** Returns false if it paused before the source's last morsel. */
  private boolean runMorsels(Pipeline pipeline, BooleanSupplier pause) {
    int morsels = pipeline.source().morselCount();
    int first = morselsDone.get();
    boolean backwards = pipeline.source().runsBackwards();
    workers.forEach(
        morsels - first,
        slot ->
            number ->
                runMorsel(
                    slot, pipeline, backwards ? morsels - 1 - first - number : first + number),
        () -> target.sink().isSatisfied() || pause.getAsBoolean());
    if (morselsDone.get() < morsels && !target.sink().isSatisfied()) {
      return false;
    }
    morselsOfEarlierPipelines += morsels;
    morselsDone.set(0);
    return true;
  }

  private void runMorsel(int slot, Pipeline pipeline, int morsel) {
    try {
      OpenDriver driver = drivers[slot];
      if (driver == null) {
        driver = new OpenDriver(slot, pipeline);
        drivers[slot] = driver;
      }
      driver.run(morsel);
    } catch (RuntimeException | Error e) {
      target.sink().morselFailed(e);
      throw e;
    }
  }

  private void closeDrivers(Pipeline pipeline) {
    pipeline.freeScratch();
    for (int slot = 0; slot < drivers.length; slot++) {
      OpenDriver driver = drivers[slot];
      drivers[slot] = null;
      if (driver != null && timeline != null && driver.endNanos != 0) {
        timeline.addSpan(
            pipeline.sourceProfile().id(),
            target.operatorId(),
            slot,
            driver.startNanos,
            driver.endNanos);
      }
    }
  }

  /** A driver, with the chain of consumers that was opened for it. */
  private final class OpenDriver {
    final long startNanos = System.nanoTime();
    final Driver driver;
    final IntConsumer reader;

    long endNanos;

    OpenDriver(int slot, Pipeline pipeline) {
      driver = new Driver(slot, timeline != null);
      reader = pipeline.open(driver, target, workers.cancellation());
    }

    void run(int morsel) {

      driver.run(reader, morsel, morselsOfEarlierPipelines + morsel);
      morselsDone.incrementAndGet();
      endNanos = System.nanoTime();
    }
  }
}
