package dev.dovetail.exec.task;

import dev.dovetail.core.error.Cancellation;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One call of {@link Workers#forEach}: numbered tasks that threads take in ascending order. */
final class Job {
  final Slots slots;
  private final int count;
  private final IntFunction<IntConsumer> newRunner;
  private final BooleanSupplier done;
  private final Cancellation cancellation;
  private final @Nullable IntConsumer[] runnerOfSlot;
  private final AtomicInteger next = new AtomicInteger();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private volatile boolean stopped;

  /** The job from one of whose tasks this one was started. Guarded by the pool's lock. */
  @Nullable Job parent;

  /** The threads at work here beside the one that started it. Guarded by the pool's lock. */
  int helpers;

  Job(
      Slots slots,
      int count,
      IntFunction<IntConsumer> newRunner,
      BooleanSupplier done,
      Cancellation cancellation) {
    this.slots = slots;
    this.count = count;
    this.newRunner = newRunner;
    this.done = done;
    this.cancellation = cancellation;
    this.runnerOfSlot = new IntConsumer[slots.size()];
  }

  int tasksLeft() {
    return stopped ? 0 : Math.max(0, count - next.get());
  }

  boolean isNestedIn(Job outer) {
    return parent != null && (parent == outer || parent.isNestedIn(outer));
  }

  /** Runs tasks until none is left or, if {@code forOneSlice}, until a time slice has passed. */
  void work(int slot, boolean forOneSlice) {
    long start = forOneSlice ? System.nanoTime() : 0;
    try {
      int number;
      while (!stopped && !done.getAsBoolean() && (number = next.getAndIncrement()) < count) {
        cancellation.check();
        IntConsumer runner = runnerOfSlot[slot];
        if (runner == null) {
          runner = newRunner.apply(slot);
          runnerOfSlot[slot] = runner;
        }
        runner.accept(number);
        if (forOneSlice && System.nanoTime() - start > ThreadPool.TIME_SLICE_NANOS) {
          return;
        }
      }
    } catch (RuntimeException | Error e) {
      failure.compareAndSet(null, e);
    }
    stopped = true;
  }

  void throwFirstFailure() {
    switch (failure.get()) {
      case RuntimeException e -> throw e;
      case Error e -> throw e;
      case null, default -> {}
    }
  }
}
