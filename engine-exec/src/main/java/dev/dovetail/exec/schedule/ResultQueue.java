package dev.dovetail.exec.schedule;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.PipelineRunner;
import dev.dovetail.exec.pipeline.Sink;
import dev.dovetail.exec.task.BackgroundTask;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands a query's rows to its reader, in order. A result that may be large is produced in the
 * background. Once the buffer is half full no further morsel is begun, and the threads go back to
 * the pool. Only a morsel that overflows the other half, as a cross join's can, keeps its thread
 * waiting.
 */
final class ResultQueue implements Sink {
  private static final int BUFFERED_ROWS = 1 << 18;
  private static final long BUFFERED_BYTES = 16 << 20;

  /** Twice the buffer, which leaves room for the batch that each thread has under way. */
  private static final long UNCOUNTED_BYTES = 2 * BUFFERED_BYTES;

  /** A generous guess, which only decides whether a result streams. */
  private static final int TEXT_BYTES = 1024;

  private static final long CANCELLATION_POLL_MILLIS = 20;

  private static final long HURRY_AFTER_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private record Waiting(Rows rows, long bytes) {}

  /** The rows of one morsel that have not been read yet. */
  private static final class Morsel {
    final Queue<Waiting> batches = new ArrayDeque<>();
    boolean complete;
  }

  private final List<SqlType> types;
  private final MemoryAccount memory;
  private final Workers workers;
  private final Cancellation cancellation;
  private final Map<Long, Morsel> morsels = new HashMap<>();
  private long reading;
  private volatile long bufferedRows;
  private volatile long bufferedBytes;

  /** Null unless morsels are left to be run in the background. */
  private @Nullable BackgroundTask producer;

  /** Whether the producer is running, or queued to run. */
  private boolean producing;

  private long submittedNanos;
  private volatile boolean closed;
  private @Nullable Throwable failure;

  ResultQueue(List<SqlType> types, MemoryAccount memory, Workers workers) {
    this.types = types;
    this.memory = memory;
    this.workers = workers;
    this.cancellation = workers.cancellation();
  }

  /** Runs the pipelines that feed this sink: at once, if all their rows fit the buffer. */
  void start(PipelineRunner pipelines, long maxRows) {
    long rowBytes = types.stream().mapToLong(type -> type.isText() ? TEXT_BYTES : Long.BYTES).sum();
    if (maxRows <= BUFFERED_ROWS && maxRows * rowBytes <= BUFFERED_BYTES) {
      pipelines.runUntil(() -> false);
    } else {
      producer = workers.newBackgroundTask(turnIsOver -> produce(pipelines, turnIsOver));
    }
  }

  private void produce(PipelineRunner pipelines, BooleanSupplier turnIsOver) {
    try {
      turnEnded(pipelines.runUntil(() -> isFullerThan(0.5) || turnIsOver.getAsBoolean()), null);
    } catch (RuntimeException | Error e) {
      turnEnded(true, e);
    }
  }

  private synchronized void turnEnded(boolean last, @Nullable Throwable cause) {
    failure = failure != null ? failure : cause;
    producing = false;
    if (last) {
      producer = null;
    }
    produceIfLow();
    notifyAll();
  }

  private void produceIfLow() {
    if (producer != null && !producing && !closed && !isFullerThan(0.25)) {
      producing = true;
      submittedNanos = System.nanoTime();
      producer.submit();
    }
  }

  private boolean isFullerThan(double share) {
    return bufferedRows > share * BUFFERED_ROWS || bufferedBytes > share * BUFFERED_BYTES;
  }

  @Override
  public BatchConsumer open(Driver driver) {
    driver.onMorselEnd(() -> complete(driver.position()));
    MemoryAccount bounded = MemoryAccount.unlimited();
    return batch -> {
      long bytes = bytesToCopy(batch);
      makeRoom(driver.position(), bytes);
      return put(driver.position(), new Waiting(RowsBuilder.copyOf(batch, types, bounded), bytes));
    };
  }

  private long bytesToCopy(Batch batch) {
    long bytes = (long) Long.BYTES * types.size() * batch.rowCount();
    for (int column = 0; column < types.size(); column++) {
      Vector values = batch.column(column);
      if (types.get(column).isText() && !values.strings().isFrozen()) {
        for (int row = 0, end = batch.rowCount(); row < end; row++) {
          bytes += values.isNull(row) ? 0 : values.strings().length((int) values.values()[row]);
        }
      }
    }
    return bytes;
  }

  /** What overflows the buffer, as very long text can, counts against the memory limit. */
  private void resize(long bytes) {
    long change = Math.max(bytes, UNCOUNTED_BYTES) - Math.max(bufferedBytes, UNCOUNTED_BYTES);
    if (change > 0) {
      memory.reserve(change);
    } else if (change < 0) {
      memory.release(-change);
    }
    bufferedBytes = bytes;
  }

  private synchronized void makeRoom(long position, long bytes) {
    if (mustWait(position)) {
      workers.block(() -> {
        while (mustWait(position)) {
          cancellation.check();
          pause();
        }
      });
    }
    resize(bufferedBytes + bytes);
  }

  /** The morsel that the reader waits for may always go on, or nobody would. */
  private boolean mustWait(long position) {
    return producing
        && !closed
        && isFullerThan(1)
        && (position != reading || !morselAt(position).batches.isEmpty());
  }

  private synchronized boolean put(long position, Waiting batch) {
    morselAt(position).batches.add(batch);
    bufferedRows += batch.rows().rowCount();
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
      produceIfLow();
      Morsel morsel = morselAt(reading);
      Waiting batch = morsel.batches.poll();
      if (batch != null) {
        bufferedRows -= batch.rows().rowCount();
        resize(bufferedBytes - batch.bytes());
        notifyAll();
        return batch.rows();
      } else if (morsel.complete) {
        morsels.remove(reading++);
        notifyAll();
      } else if (producer != null) {
        if (System.nanoTime() - submittedNanos > HURRY_AFTER_NANOS) {
          submittedNanos = System.nanoTime();
          producer.hurry();
        }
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
  public synchronized void morselFailed(Throwable cause) {
    failure = failure != null ? failure : cause;
    closed = true;
    notifyAll();
  }

  @Override
  public void finish() {}

  /** Tells the producers to stop, and waits until they have. */
  synchronized void close() {
    closed = true;
    producing &= producer != null && !producer.withdraw();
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
