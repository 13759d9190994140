package dev.dovetail.core.error;

import org.jspecify.annotations.Nullable;

/**
 * A flag that any thread may raise, and that parsing, planning and every operator poll. Only tests
 * extend it, to raise it at a chosen place.
 */
public class Cancellation {
  private static final int CHECKS_PER_YIELD = 64;

  private final @Nullable Cancellation parent;
  private volatile @Nullable String reason;

  /** Threads race to count these, which only shifts the next yield. */
  private int checksByVirtualThreads;

  public Cancellation() {
    this(null);
  }

  /** One that is also raised when its parent is, and that can be raised alone. */
  public Cancellation(@Nullable Cancellation parent) {
    this.parent = parent;
  }

  /** The first reason stands: later ones come from cleaning up after it. */
  public synchronized void cancel(String why) {
    if (reason == null) {
      reason = why;
    }
  }

  public boolean isCancelled() {
    return reason != null || (parent != null && parent.isCancelled());
  }

  /** Throws if the statement was cancelled. Cheap enough to call once per batch. */
  public void check() {
    if (parent != null) {
      parent.check();
    }
    String why = reason;
    if (why != null) {
      throw new SqlException(ErrorCode.CANCELLED, why);
    }
    // Nothing preempts a virtual thread, so a long statement would starve all the program's others.
    if (parent == null
        && Thread.currentThread().isVirtual()
        && ++checksByVirtualThreads % CHECKS_PER_YIELD == 0) {
      Thread.yield();
    }
  }
}
