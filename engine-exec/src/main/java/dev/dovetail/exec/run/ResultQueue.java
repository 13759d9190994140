package dev.dovetail.exec.run;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Lane;
import dev.dovetail.exec.pipeline.Sink;
import dev.dovetail.exec.pipeline.Workers;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Hands a query's rows to its reader, in order. A result that may be large is produced in the
 * background, and the producers wait whenever they are far ahead of the reader.
 */
final class ResultQueue implements Sink {
  private static final int BUFFERED_ROWS = 1 << 18;
  private static final long CANCELLATION_POLL_MILLIS = 20;

  /** The rows of one morsel that have not been read yet. */
  private static final class Morsel {
    final Queue<Rows> batches = new ArrayDeque<>();
    boolean complete;
  }

  private final List<SqlType> types;
  private final Cancellation cancellation;
  private final Map<Long, Morsel> morsels = new HashMap<>();
  private long reading;
  private long bufferedRows;
  private boolean producing;
  private boolean inBackground;
  private volatile boolean closed;
  private @Nullable Throwable failure;

  ResultQueue(List<SqlType> types, Cancellation cancellation) {
    this.types = types;
    this.cancellation = cancellation;
  }

  /** Runs the pipelines that feed this sink: at once, if all their rows fit the buffer. */
  void start(Runnable producer, long maxRows) {
    if (maxRows <= BUFFERED_ROWS) {
      producer.run();
      return;
    }
    inBackground = true;
    producing = true;
    Workers.inBackground(() -> {
      try {
        producer.run();
        ended(null);
      } catch (RuntimeException | Error e) {
        ended(e);
      }
    });
  }

  private synchronized void ended(@Nullable Throwable cause) {
    failure = cause;
    producing = false;
    notifyAll();
  }

  @Override
  public BatchConsumer open(Lane lane) {
    lane.onMorselEnd(() -> complete(lane.position()));
    MemoryAccount bounded = MemoryAccount.unlimited();
    return batch -> put(lane.position(), RowsBuilder.copyOf(batch, types, bounded));
  }

  private synchronized boolean put(long position, Rows rows) {
    Morsel morsel = morselAt(position);
    // The morsel that the reader waits for may always go on, or nobody would.
    while (inBackground
        && !closed
        && bufferedRows > BUFFERED_ROWS
        && (position != reading || !morsel.batches.isEmpty())) {
      cancellation.check();
      pause();
    }
    morsel.batches.add(rows);
    bufferedRows += rows.rowCount();
    notifyAll();
    return !closed;
  }

  private synchronized void complete(long position) {
    morselAt(position).complete = true;
    notifyAll();
  }

  private Morsel morselAt(long position) {
    return morsels.computeIfAbsent(position, _ -> new Morsel());
  }

  synchronized @Nullable Rows take() {
    while (true) {
      cancellation.check();
      switch (failure) {
        case RuntimeException e -> throw e;
        case Error e -> throw e;
        case null, default -> {}
      }
      Morsel morsel = morselAt(reading);
      Rows rows = morsel.batches.poll();
      if (rows != null) {
        bufferedRows -= rows.rowCount();
        notifyAll();
        return rows;
      } else if (morsel.complete) {
        morsels.remove(reading++);
        notifyAll();
      } else if (producing) {
        pause();
      } else {
        return null;
      }
    }
  }

  @Override
  public boolean isSatisfied() {
    return closed;
  }

  @Override
  public void finish() {}

  /** Tells the producers to stop, and waits until they have. */
  synchronized void close() {
    closed = true;
    if (producing) {
      cancellation.cancel("the result was closed");
    }
    notifyAll();
    boolean interrupted = false;
    while (producing) {
      interrupted |= Thread.interrupted();
      pause();
    }
    morsels.clear();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void pause() {
    try {
      wait(CANCELLATION_POLL_MILLIS);
    } catch (InterruptedException e) {
      cancellation.cancel("the thread was interrupted");
      Thread.currentThread().interrupt();
    }
  }
}
