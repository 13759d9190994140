package dev.dovetail.exec.kernel;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Decides when some Vector API loops may replace their scalar twins. Until the JIT compiler's last
 * tier has compiled it, such code makes an object of every vector and is hundreds of times slower.
 * So once a process has done enough of the work for it to matter, a background thread calls each
 * loop until it stops allocating, and only then does the gate open. If that never happens, it stays
 * shut.
 *
 * <p>Most of those calls have no rows. They count towards compiling the loop just the same, whereas
 * real rows would make the Vector API's slow stand-ins look hot, and the compiler would spend
 * seconds on code that is about to become dead.
 */
public final class SimdGate {
  /** One call of a vector loop. */
  public interface Exercise {
    /** With {@code rows}, it does the least work that takes every branch; without, none. */
    void run(boolean rows);
  }

  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** With more, the compiler would take the loop's body for cold code, and not inline into it. */
  private static final int EMPTY_CALLS_PER_FULL = 4;

  private static final int FULL_CALLS_PER_ROUND = 20;

  private final long workBeforeWarming;
  private final Supplier<List<Exercise>> exercises;
  private final AtomicLong workDone = new AtomicLong();
  private final AtomicBoolean warming = new AtomicBoolean();
  private volatile boolean open;

  /**
   * @param workBeforeWarming about as much as costs the scalar loops what warming would cost
   * @param exercises asked for only where the Vector API is present. With none, the gate stays shut
   */
  public SimdGate(long workBeforeWarming, Supplier<List<Exercise>> exercises) {
    this.workBeforeWarming = workBeforeWarming;
    this.exercises = exercises;
  }

  public boolean isOpen() {
    return open;
  }

  /**
   * Whether to use the vector loops for this much work, which otherwise counts towards warming
   * them.
   */
  public boolean isOpenFor(int work) {
    if (open) {
      return true;
    }
    countScalarWork(work);
    return false;
  }

  public void countScalarWork(int work) {
    if (!warming.get()
        && workDone.addAndGet(work) >= workBeforeWarming
        && !warming.getAndSet(true)) {
      Thread.ofPlatform().daemon().name("dovetail-simd-warm-up").start(this::warmAll);
    }
  }

  private void warmAll() {
    if (!Simd.isAvailable()
        || !(ManagementFactory.getThreadMXBean() instanceof ThreadMXBean meter)) {
      return;
    }
    List<Exercise> cold = new ArrayList<>(exercises.get());
    long start = System.nanoTime();
    for (long waited = 0;
        !cold.isEmpty() && waited < PATIENCE.toNanos();
        waited = System.nanoTime() - start) {
      cold.removeIf(loop -> isCompiledAfterRound(loop, meter));
      open = cold.isEmpty();
      // The longer it takes, the more the compiler needs the core.
      LockSupport.parkNanos(waited / 200);
    }
  }

  private static boolean isCompiledAfterRound(Exercise loop, ThreadMXBean meter) {
    long before = meter.getCurrentThreadAllocatedBytes();
    for (int call = 0; call < FULL_CALLS_PER_ROUND * (1 + EMPTY_CALLS_PER_FULL); call++) {
      loop.run(call % (1 + EMPTY_CALLS_PER_FULL) == 0);
    }
    return before >= 0 && meter.getCurrentThreadAllocatedBytes() == before;
  }
}
