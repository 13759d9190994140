package dev.dovetail.exec.task;

import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Work that runs on the pool while its owner does something else. It may be submitted many times.
 */
public final class BackgroundTask {
  private final ThreadPool pool;
  private final Runnable turn;

  BackgroundTask(ThreadPool pool, Consumer<BooleanSupplier> work) {
    this.pool = pool;
    this.turn =
        () -> {
          long start = System.nanoTime();
          work.accept(() ->
              pool.backgroundTaskWaits()
                  && System.nanoTime() - start > ThreadPool.TIME_SLICE_NANOS);
        };
  }

  /** Queues the task for one turn. */
  public void submit() {
    pool.submit(turn);
  }

  /** Returns true if the turn had not begun, and so never will. */
  public boolean withdraw() {
    return pool.withdraw(turn);
  }

  /**
   * For an owner that has waited long, because all the pool's threads are stuck in slow tasks. A
   * further thread takes the turn, in place of the owner's own, which sleeps.
   */
  public void hurry() {
    pool.hurry(turn);
  }
}
