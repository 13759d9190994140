package dev.dovetail.exec.task;

import dev.dovetail.core.error.Cancellation;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/**
 * One statement's share of the {@link ThreadPool}: up to {@code threads} threads, the calling one
 * among them. Help is never certain, so a task must not wait for one that has not begun.
 */
public final class Workers {
  private static final int ROWS_WORTH_A_HELPER = 16_384;

  private final ThreadPool pool;
  private final Slots slots;
  private final Cancellation cancellation;
  private final boolean pooled;

  public Workers(int threads, Cancellation cancellation) {
    this(ThreadPool.SHARED, threads, cancellation);
  }

  public Workers(ThreadPool pool, int threads, Cancellation cancellation) {
    this(pool, threads, cancellation, true);
  }

  private Workers(ThreadPool pool, int threads, Cancellation cancellation, boolean pooled) {
    this.pool = pool;
    this.pooled = pooled;
    this.slots = pool.newSlots(threads);
    this.cancellation = cancellation;
  }

  public int threads() {
    return slots.size();
  }

  public Cancellation cancellation() {
    return cancellation;
  }

  /** These workers, or just the calling thread if so few rows are not worth waking another. */
  public Workers forRows(long rows) {
    return rows < ROWS_WORTH_A_HELPER ? alone() : this;
  }

  /** As many virtual threads, for a {@link #newBackgroundTask} that will often {@link #block}. */
  public Workers virtual() {
    return new Workers(ThreadPool.VIRTUAL, threads(), cancellation);
  }

  /** Just the calling thread, for work within a task that the pool counts already. */
  public Workers alone() {
    return new Workers(pool, 1, cancellation, false);
  }

  /** Runs {@code task} for each number below {@code count}. */
  public void forEach(int count, IntConsumer task) {
    forEach(count, _ -> task, () -> false);
  }

  /**
   * Hands out the numbers below {@code count} in ascending order until {@code done} says so.
   * Returns, or throws the first failure, only when no thread is still working. A task may call
   * this again.
   *
   * @param newRunner is called once for each slot that gets a number. A slot is below {@link
   *     #threads}, and has one thread at a time, so its runner may keep state without a lock
   */
  public void forEach(int count, IntFunction<IntConsumer> newRunner, BooleanSupplier done) {
    Job job = new Job(slots, count, newRunner, done, cancellation);
    if (pooled) {
      pool.run(job);
    } else {
      job.work(0, false);
    }
    job.throwFirstFailure();
  }

  /**
   * For a task of {@link #forEach} that must wait long: its core is free while {@code wait} runs.
   */
  public void block(Runnable wait) {
    pool.block(wait);
  }

  /** The calling thread's slot; outside {@link #forEach}, the one that it would get. */
  public int currentSlot() {
    return Math.max(0, pool.read(slots::current));
  }

  public ParallelTime parallelTime() {
    return pool.read(slots::parallelTime);
  }

  /**
   * Work to be run in turns. It is given a test that tells it when its turn is over, because
   * another task is waiting.
   */
  public BackgroundTask newBackgroundTask(Consumer<BooleanSupplier> work) {
    return new BackgroundTask(pool, work);
  }
}
