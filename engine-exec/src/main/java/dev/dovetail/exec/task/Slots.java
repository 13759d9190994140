package dev.dovetail.exec.task;

import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;

/**
 * The numbered places in which threads work for one statement, as many as its {@code threads}
 * setting allows. Operators keep their state by slot, so a thread may leave between two tasks and
 * another may carry on with that state. Guarded by the pool's lock.
 */
final class Slots {
  static final int NONE = -1;

  /** Signalled when a helper leaves one of the statement's jobs, or a new job starts. */
  final Condition changed;

  private final @Nullable Thread[] threads;
  private final @Nullable Job[] innermostJobs;
  private int taken;
  private int working;
  private long lastChangeNanos;
  private long parallelWallNanos;
  private long parallelThreadNanos;

  Slots(int size, Condition changed) {
    this.changed = changed;
    this.threads = new Thread[size];
    this.innermostJobs = new Job[size];
  }

  int size() {
    return threads.length;
  }

  int taken() {
    return taken;
  }

  int free() {
    return threads.length - taken;
  }

  /** The slot that the current thread has, or {@link #NONE}. */
  int current() {
    return find(Thread.currentThread());
  }

  /** Gives the current thread the lowest free slot. */
  int take() {
    int slot = find(null);
    threads[slot] = Thread.currentThread();
    taken++;
    countWorking(1);
    return slot;
  }

  void release(int slot) {
    threads[slot] = null;
    taken--;
    countWorking(-1);
  }

  /** Notes that one thread more, or one fewer, is at work from now on. */
  void countWorking(int change) {
    long now = System.nanoTime();
    if (working > 1) {
      parallelWallNanos += now - lastChangeNanos;
      parallelThreadNanos += working * (now - lastChangeNanos);
    }
    lastChangeNanos = now;
    working += change;
  }

  ParallelTime parallelTime() {
    return new ParallelTime(parallelWallNanos, parallelThreadNanos);
  }

  /** Notes the job that the slot's thread works on from now, and returns the one before. */
  @Nullable Job switchTo(int slot, @Nullable Job job) {
    Job before = innermostJobs[slot];
    innermostJobs[slot] = job;
    return before;
  }

  private int find(@Nullable Thread thread) {
    for (int slot = 0; slot < threads.length; slot++) {
      if (threads[slot] == thread) {
        return slot;
      }
    }
    return NONE;
  }
}
