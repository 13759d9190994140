package dev.dovetail.sql.session;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.sql.parse.ast.Isolation;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one session sees of the database, and when its changes become visible to the others.
 *
 * <p>A catalog is immutable, so a transaction is only a private one. Its first change takes the
 * database's write lock and keeps it. COMMIT then publishes the private catalog, which nobody else
 * can have outdated, and ROLLBACK drops it. Readers never wait. Thread-safe.
 */
final class Transaction {
  private final Engine engine;

  /** Held by the one statement of the session that writes, or that ends the transaction. */
  private final WriteLock turn = new WriteLock();

  private boolean autoCommit = true;
  private Isolation withoutBegin = Isolation.READ_COMMITTED;
  private StatementNode.@Nullable Begin begin;

  /** The snapshot that the transaction's statements share, with its changes if there are any. */
  private @Nullable Catalog own;

  /** Whether there are changes to commit. If so, the transaction has the write lock. */
  private boolean changed;

  /** Whether statements commit by themselves even with auto-commit off, and whether one has. */
  private boolean commitsEachStatement;

  private boolean committedEarly;

  Transaction(Engine engine) {
    this.engine = engine;
  }

  /** What the next statement sees. The caller closes it. */
  synchronized Catalog snapshot() {
    if (own == null && isolation() != Isolation.READ_COMMITTED) {
      hold(engine.snapshot());
    }
    return own == null ? engine.snapshot() : own.retain();
  }

  private Isolation isolation() {
    return begin != null ? begin.isolation() : isOpen() ? withoutBegin : Isolation.READ_COMMITTED;
  }

  synchronized boolean isOpen() {
    return begin != null || (!autoCommit && !commitsEachStatement);
  }

  synchronized boolean isReadOnly() {
    return begin != null && begin.readOnly();
  }

  /** Returns false, and does nothing, if a transaction is under way. */
  synchronized boolean begin(StatementNode.Begin statement) {
    if (begin != null || changed) {
      return false;
    }
    hold(null);
    begin = statement;
    return true;
  }

  synchronized boolean autoCommit() {
    return autoCommit;
  }

  /** While this is off, each statement is part of a transaction, as if BEGIN had come before. */
  synchronized void setAutoCommit(boolean on) {
    autoCommit = on;
  }

  synchronized void commitEachStatement() {
    commitsEachStatement = true;
  }

  synchronized void setIsolation(Isolation level) {
    withoutBegin = level;
  }

  /** Waits until a statement may write. Unless this fails, {@link #endWrite} must follow. */
  void beginWrite(Cancellation cancellation, Duration timeout) {
    turn.acquire(cancellation, Duration.ZERO);
    try {
      if (!hasChanges()) {
        engine.writeLock().acquire(cancellation, timeout);
        leaveSnapshot();
      }
    } catch (RuntimeException | Error e) {
      turn.release();
      throw e;
    }
  }

  private synchronized boolean hasChanges() {
    return changed;
  }

  /** A change must start from the latest commit, or it would undo those since the snapshot. */
  private synchronized void leaveSnapshot() {
    if (own != null && !engine.isCurrent(own)) {
      if (isolation() == Isolation.SERIALIZABLE) {
        engine.writeLock().release();
        throw new SqlException(
            ErrorCode.SERIALIZATION_FAILURE,
            "another session has changed the database since this transaction read it; ROLLBACK and try again");
      }
      hold(null);
    }
  }

  /** Takes over the catalog that the writing statement has made. */
  synchronized void accept(Catalog next) {
    if (isOpen()) {
      hold(next);
      changed = true;
      engine.writeLock().keepBetweenStatements();
    } else {
      engine.publish(next);
      committedEarly = !autoCommit;
    }
  }

  synchronized void endWrite() {
    if (!changed) {
      engine.writeLock().release();
    }
    turn.release();
  }

  /** COMMIT or ROLLBACK. Returns whether there was a transaction. */
  boolean end(boolean commit, Cancellation cancellation) {
    turn.acquire(cancellation, Duration.ZERO);
    try {
      return endNow(commit);
    } finally {
      turn.release();
    }
  }

  private synchronized boolean endNow(boolean commit) {
    boolean wasOpen = isOpen();
    if (changed) {
      if (commit) {
        engine.publish(Objects.requireNonNull(own).retain());
      }
      changed = false;
      engine.writeLock().release();
    }
    hold(null);
    begin = null;
    boolean cannotUndo = committedEarly && !commit && !wasOpen;
    committedEarly = false;
    if (cannotUndo) {
      throw new SqlException(
          ErrorCode.UNSUPPORTED,
          "each statement has committed by itself, because of dovetail.commitEachStatement; rolling it back is not supported");
    }
    return wasOpen;
  }

  /**
   * Ends the transaction of a session whose statements have all stopped. One that BEGIN started
   * rolls back. A program that only switched auto-commit off keeps its changes, as it did in the
   * first release.
   */
  synchronized void close() {
    endNow(begin == null);
    autoCommit = true;
  }

  private void hold(@Nullable Catalog next) {
    if (own != null) {
      own.close();
    }
    own = next;
    engine.track(this, next != null);
  }
}
