package dev.dovetail.sql.session;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Lets one writer in at a time. It belongs to no thread, since a transaction may move between them.
 */
final class WriteLock {
  private static final Duration POLL = Duration.ofMillis(20);

  private final Semaphore permit = new Semaphore(1, true);
  private volatile boolean keptByTransaction;

  /**
   * Waits for the lock. A statement ends by itself, but a transaction may never, so only the time
   * for which one keeps the lock counts towards the timeout. Zero means no limit.
   */
  void acquire(Cancellation cancellation, Duration timeout) {
    Duration waited = Duration.ZERO;
    try {
      while (!permit.tryAcquire(POLL.toMillis(), TimeUnit.MILLISECONDS)) {
        cancellation.check();
        waited = keptByTransaction ? waited.plus(POLL) : waited;
        if (timeout.isPositive() && waited.compareTo(timeout) >= 0) {
          throw new SqlException(
              ErrorCode.LOCK_TIMEOUT,
              ("waited %d ms to write, but another session's transaction is still open;"
                      + " end it with COMMIT or ROLLBACK, or raise lock_timeout")
                  .formatted(timeout.toMillis()));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SqlException(ErrorCode.CANCELLED, "interrupted while waiting to write", e);
    }
  }

  /** Notes that the holder is an open transaction. */
  void keepBetweenStatements() {
    keptByTransaction = true;
  }

  void release() {
    keptByTransaction = false;
    permit.release();
  }
}
