package dev.dovetail.exec.task;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The threads that all statements of a process share.
 *
 * <p>A statement always works on the thread that called it, so no other statement can starve it.
 * The pool's threads only help, and only while fewer threads are running than there are cores.
 * After each time slice a helper chooses again, and goes to the statement that has the fewest
 * threads. So one query alone has all the cores, and sixteen queries on two cores get no helpers at
 * all.
 *
 * <p>A statement whose {@code threads} setting exceeds the cores raises the bound to that number.
 */
public final class ThreadPool {
  static final long TIME_SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long SPIN_NANOS = TimeUnit.MICROSECONDS.toNanos(400);
  private static final long IDLE_SECONDS = 60;

  /** Deeply nested expressions are evaluated by recursion. */
  private static final long STACK_BYTES = 64L << 20;

  static final ThreadPool SHARED = new ThreadPool(Runtime.getRuntime().availableProcessors());

  /**
   * For work that may wait long in the middle of a task. A waiting virtual thread costs only
   * memory.
   */
  static final ThreadPool VIRTUAL = new ThreadPool(SHARED.cores, true);

  private final int cores;
  private final boolean virtual;
  private final ReentrantLock lock = new ReentrantLock();
  private final Semaphore wakeUps = new Semaphore(0);
  private final List<Job> jobs = new ArrayList<>();
  private final Deque<Runnable> backgroundTasks = new ArrayDeque<>();
  private volatile boolean backgroundTaskWaits;

  /** The threads, the pool's and the callers', that work on a job and are not waiting. */
  private int running;

  /** The pool's threads that have a job or a background task, and are not waiting. */
  private int busy;

  /** The pool's threads that have been woken or started, and have not yet looked for work. */
  private int waking;

  private int idle;
  private int started;

  /** Counts the times that a job began or lost its last helper. Written under the lock. */
  private volatile int changes;

  public ThreadPool(int cores) {
    this(cores, false);
  }

  private ThreadPool(int cores, boolean virtual) {
    this.virtual = virtual;
    this.cores = cores;
  }

  Slots newSlots(int size) {
    return new Slots(size, lock.newCondition());
  }

  <T> T read(Supplier<T> guardedState) {
    lock.lock();
    try {
      return guardedState.get();
    } finally {
      lock.unlock();
    }
  }

  /** Works on the job, with whatever help there is. Returns when no thread is left in it. */
  void run(Job job) {
    Slots slots = job.slots;
    lock.lock();
    boolean outermost = slots.current() == Slots.NONE;
    if (outermost && slots.free() == 0) {
      lock.unlock();
      job.work(0, false);
      return;
    }
    int slot = outermost ? slots.take() : slots.current();
    running += outermost ? 1 : 0;
    job.parent = slots.switchTo(slot, job);
    try {
      jobs.add(job);
      signalChange(slots);
      wakeHelpers(job, job.tasksLeft() - 1);
      workUnlocked(job, slot, false);
    } finally {
      jobs.remove(job);
      awaitHelpers(job, slot);
      slots.switchTo(slot, job.parent);
      if (outermost) {
        slots.release(slot);
        running--;
        offerFreeCore();
      }
      lock.unlock();
    }
  }

  /** A helper's last task may be a whole stage, so the waiting thread helps with its jobs. */
  private void awaitHelpers(Job job, int slot) {
    while (job.helpers > 0) {
      Job nested = null;
      for (Job other : jobs) {
        if (nested == null && other.tasksLeft() > 0 && other.isNestedIn(job)) {
          nested = other;
        }
      }
      if (nested != null) {
        help(nested, slot);
      } else {
        startWaiting();
        job.slots.countWorking(-1);
        awaitChange(job.slots);
        job.slots.countWorking(1);
        stopWaiting();
      }
    }
  }

  private void signalChange(Slots slots) {
    changes++;
    slots.changed.signalAll();
  }

  private void awaitChange(Slots slots) {
    int seen = changes;
    lock.unlock();
    spinUntil(() -> changes != seen);
    lock.lock();
    if (changes == seen) {
      slots.changed.awaitUninterruptibly();
    }
  }

  /**
   * Returns whether the condition came true within a moment. Most waits between a query's jobs are
   * shorter than waking a core that has gone to sleep.
   */
  private boolean spinUntil(BooleanSupplier condition) {
    for (long start = System.nanoTime(); !virtual && System.nanoTime() - start < SPIN_NANOS; ) {
      if (condition.getAsBoolean()) {
        return true;
      }
      // Any other thread, such as the JIT compiler's, can make better use of the core.
      Thread.yield();
    }
    return false;
  }

  private void help(Job job, int slot) {
    Job outer = job.slots.switchTo(slot, job);
    job.helpers++;
    workUnlocked(job, slot, true);
    job.slots.switchTo(slot, outer);
    if (--job.helpers == 0) {
      signalChange(job.slots);
    }
  }

  private void workUnlocked(Job job, int slot, boolean forOneSlice) {
    lock.unlock();
    try {
      job.work(slot, forOneSlice);
    } finally {
      lock.lock();
    }
  }

  /**
   * Runs {@code wait}, which blocks inside a job, and meanwhile lets another thread have the core.
   */
  void block(Runnable wait) {
    locked(this::startWaiting);
    try {
      wait.run();
    } finally {
      locked(this::stopWaiting);
    }
  }

  private void startWaiting() {
    running--;
    busy -= isOwnThread() ? 1 : 0;
    offerFreeCore();
  }

  private void stopWaiting() {
    running++;
    busy += isOwnThread() ? 1 : 0;
  }

  /** The virtual pool's jobs are all started by its background tasks. */
  private boolean isOwnThread() {
    return virtual || Thread.currentThread() instanceof PoolThread;
  }

  /** Queues a task that has no caller to run it, such as producing rows ahead of their reader. */
  void submit(Runnable task) {
    locked(() -> {
      backgroundTasks.add(task);
      backgroundTaskWaits = true;
      if (busy + waking < cores) {
        wakeOne();
      }
    });
  }

  /** Takes a task out of the queue, and tells whether it was still there. */
  boolean withdraw(Runnable task) {
    lock.lock();
    try {
      boolean found = backgroundTasks.remove(task);
      backgroundTaskWaits = !backgroundTasks.isEmpty();
      return found;
    } finally {
      lock.unlock();
    }
  }

  /** Wakes a thread beyond the bound, if the task is still in the queue. */
  void hurry(Runnable task) {
    locked(() -> {
      if (backgroundTasks.remove(task)) {
        backgroundTasks.addFirst(task);
        wakeOne();
      }
    });
  }

  boolean backgroundTaskWaits() {
    return backgroundTaskWaits;
  }

  private int boundFor(Job job) {
    return Math.max(cores, job.slots.size());
  }

  private void wakeHelpers(Job job, int wanted) {
    while (waking < Math.min(wanted, job.slots.free()) && running + waking < boundFor(job)) {
      wakeOne();
    }
  }

  private void offerFreeCore() {
    Job job = neediestJob();
    if (job != null) {
      wakeHelpers(job, job.tasksLeft());
    }
    if (backgroundTasks.size() > waking && busy + waking < cores) {
      wakeOne();
    }
  }

  /** Of the jobs that can use a helper now, the first of the statement with the fewest threads. */
  private @Nullable Job neediestJob() {
    Job best = null;
    for (Job job : jobs) {
      if (job.tasksLeft() > 0
          && job.slots.free() > 0
          && running < boundFor(job)
          && (best == null || job.slots.taken() < best.slots.taken())) {
        best = job;
      }
    }
    return best;
  }

  private void wakeOne() {
    if (idle > 0) {
      idle--;
      wakeUps.release();
    } else if (virtual) {
      Thread.ofVirtual().name("dovetail-producer-" + ++started).start(this::serve);
    } else {
      new PoolThread(this::serve, "dovetail-worker-" + ++started).start();
    }
    waking++;
  }

  private void serve() {
    lock.lock();
    try {
      do {
        waking--;
        busy++;
        try {
          while (runBackgroundTask() || helpNeediestJob()) {
            // A task's interrupt must not reach the next one.
            Thread.interrupted();
          }
        } finally {
          busy--;
        }
      } while (sleep());
    } finally {
      lock.unlock();
    }
  }

  private boolean runBackgroundTask() {
    Runnable task = backgroundTasks.poll();
    if (task == null) {
      return false;
    }
    backgroundTaskWaits = !backgroundTasks.isEmpty();
    lock.unlock();
    try {
      task.run();
    } finally {
      lock.lock();
    }
    return true;
  }

  private boolean helpNeediestJob() {
    Job job = neediestJob();
    if (job == null) {
      return false;
    }
    int slot = job.slots.take();
    running++;
    help(job, slot);
    running--;
    job.slots.release(slot);
    return true;
  }

  /** Returns false if nobody wanted the thread for so long that it should end. */
  private boolean sleep() {
    idle++;
    lock.unlock();
    boolean woken;
    try {
      woken = spinUntil(wakeUps::tryAcquire) || wakeUps.tryAcquire(IDLE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      woken = false;
    }
    lock.lock();
    // A wake-up may have come between the time-out and the lock.
    if (woken || wakeUps.tryAcquire()) {
      return true;
    }
    idle--;
    return false;
  }

  private void locked(Runnable change) {
    lock.lock();
    try {
      change.run();
    } finally {
      lock.unlock();
    }
  }

  private static final class PoolThread extends Thread {
    PoolThread(Runnable body, String name) {
      super(null, body, name, STACK_BYTES);
      setDaemon(true);
    }
  }
}
