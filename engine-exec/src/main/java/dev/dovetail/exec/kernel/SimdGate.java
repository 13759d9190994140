package dev.dovetail.exec.kernel;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Decides when some Vector API loops may replace their scalar twins. Until the JIT compiler's last
 * tier has compiled it, such code makes an object of every vector and is hundreds of times slower.
 * So once a process has done enough of the work for it to matter, a background thread runs each
 * loop until it stops allocating, and only then does the gate open. If that never happens, it stays
 * shut.
 */
public final class SimdGate {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final int RUNS_TO_ALERT_THE_COMPILER = 700;

  private final long workBeforeWarming;
  private final Supplier<List<Runnable>> exercises;
  private final AtomicLong workDone = new AtomicLong();
  private volatile boolean open;

  /**
   * @param exercises asked for only where the Vector API is present. Each should take every branch
   *     of its loop; with none, the gate stays shut
   */
  public SimdGate(long workBeforeWarming, Supplier<List<Runnable>> exercises) {
    this.workBeforeWarming = workBeforeWarming;
    this.exercises = exercises;
  }

  /** Whether to use the vector loops for this much work, which counts towards warming them. */
  public boolean isOpenFor(int work) {
    if (open) {
      return true;
    }
    if (workDone.get() < workBeforeWarming) {
      long before = workDone.getAndAdd(work);
      if (before < workBeforeWarming && before + work >= workBeforeWarming) {
        Thread.ofPlatform().daemon().name("dovetail-simd-warm-up").start(this::warmAll);
      }
    }
    return false;
  }

  private void warmAll() {
    List<Runnable> loops = Simd.isAvailable() ? exercises.get() : List.of();
    open = !loops.isEmpty() && loops.stream().allMatch(SimdGate::warm);
  }

  private static boolean warm(Runnable loop) {
    if (!(ManagementFactory.getThreadMXBean() instanceof ThreadMXBean thread)) {
      return false;
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    for (int run = 0; System.nanoTime() < deadline; run++) {
      long before = thread.getCurrentThreadAllocatedBytes();
      loop.run();
      if (before >= 0 && thread.getCurrentThreadAllocatedBytes() == before) {
        return true;
      }
      if (run > RUNS_TO_ALERT_THE_COMPILER) {
        // The compiler now needs the core more than this thread does.
        LockSupport.parkNanos(2_000_000);
      }
    }
    return false;
  }
}
