package dev.dovetail.exec.storage;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.task.Workers;
import java.util.Iterator;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Shares out tasks whose number is not known beforehand, such as the blocks of a file. */
public final class OrderedTasks<T> {
  private final Iterator<T> tasks;
  private int taken;
  private int failedIndex = Integer.MAX_VALUE;
  private @Nullable Throwable failure;

  private record Numbered<T>(T task, int index) {}

  private OrderedTasks(Iterator<T> tasks) {
    this.tasks = tasks;
  }

  /**
   * Gives each task, with its position, to the runner of some thread. One thread at a time advances
   * the iterator. Of several failures the earliest task's is thrown, so that a file's first bad row
   * is the one reported.
   */
  public static <T> void run(
      Iterator<T> tasks, Workers workers, Supplier<ObjIntConsumer<T>> newRunner) {
    OrderedTasks<T> shared = new OrderedTasks<>(tasks);
    workers.forEach(workers.threads(), thread -> shared.work(workers.cancellation(), newRunner));
    switch (shared.failure) {
      case RuntimeException e -> throw e;
      case Error e -> throw e;
      case null, default -> {}
    }
  }

  private void work(Cancellation cancellation, Supplier<ObjIntConsumer<T>> newRunner) {
    ObjIntConsumer<T> runner = null;
    for (Numbered<T> next; (next = take()) != null; ) {
      try {
        cancellation.check();
        runner = runner == null ? newRunner.get() : runner;
        runner.accept(next.task(), next.index());
      } catch (RuntimeException | Error e) {
        fail(next.index(), e);
      }
    }
  }

  private synchronized @Nullable Numbered<T> take() {
    try {
      return failure == null && tasks.hasNext() ? new Numbered<>(tasks.next(), taken++) : null;
    } catch (RuntimeException | Error e) {
      fail(taken, e);
      return null;
    }
  }

  private synchronized void fail(int index, Throwable cause) {
    if (index < failedIndex) {
      failedIndex = index;
      failure = cause;
    }
  }
}
