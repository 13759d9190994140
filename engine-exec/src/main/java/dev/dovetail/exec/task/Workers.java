package dev.dovetail.exec.task;

import dev.dovetail.core.error.Cancellation;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Runs one statement's tasks on up to {@code threads} threads, the calling one among them. */
public final class Workers {
  private static final ExecutorService HELPERS =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().name("dovetail-worker-", 1).daemon().stackSize(64L << 20).factory());

  private final int threads;
  private final Cancellation cancellation;

  public Workers(int threads, Cancellation cancellation) {
    this.threads = threads;
    this.cancellation = cancellation;
  }

  public int threads() {
    return threads;
  }

  public Cancellation cancellation() {
    return cancellation;
  }

  /** These workers, or just the calling thread if so few rows are not worth waking another. */
  public Workers forRows(long rows) {
    return rows < 16_384 ? new Workers(1, cancellation) : this;
  }

  /** Runs {@code task} for each number below {@code count}. */
  public void forEach(int count, IntConsumer task) {
    forEach(count, thread -> task, () -> false);
  }

  /**
   * Hands out the numbers below {@code count} in ascending order until {@code done} says so. Each
   * thread that gets one first makes its own task, given its index. Returns, or throws the first
   * failure, only when no thread is still working.
   */
  public void forEach(int count, IntFunction<IntConsumer> taskOfThread, BooleanSupplier done) {
    AtomicInteger next = new AtomicInteger();
    AtomicInteger nextThread = new AtomicInteger();
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    Runnable work =
        () -> {
          try {
            IntConsumer task = null;
            int number;
            while (failure.get() == null
                && !done.getAsBoolean()
                && (number = next.getAndIncrement()) < count) {
              cancellation.check();
              task = task == null ? taskOfThread.apply(nextThread.getAndIncrement()) : task;
              task.accept(number);
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    runOnThreads(Math.clamp(count - 1, 0, threads - 1), work);
    switch (failure.get()) {
      case RuntimeException e -> throw e;
      case Error e -> throw e;
      case null, default -> {}
    }
  }

  /** Starts work that outlives the call, such as producing a result while the user reads it. */
  public static void inBackground(Runnable work) {
    HELPERS.execute(work);
  }

  private static void runOnThreads(int helpers, Runnable work) {
    // A helper that wakes after the work is gone finds no ticket, and nobody waits for it.
    AtomicInteger tickets = new AtomicInteger(helpers);
    Semaphore finished = new Semaphore(0);
    for (int i = 0; i < helpers; i++) {
      HELPERS.execute(() -> {
        if (tickets.getAndDecrement() > 0) {
          work.run();
          finished.release();
        }
      });
    }
    work.run();
    finished.acquireUninterruptibly(helpers - Math.max(0, tickets.getAndSet(0)));
  }
}
