package dev.dovetail.exec.schedule;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Hands a query's rows to its reader, in order. All rows count against the memory limit until the
 * reader asks for the next ones.
 *
 * <p>A result that may be large is produced in the background, about as far ahead of its reader as
 * that has read so far. So an idle result holds little. When enough rows wait, no further morsel is
 * begun, and the threads go back to the pool.
 *
 * <p>A morsel cannot be put aside halfway, yet one of a cross join may make more rows than memory
 * holds. Its thread must then wait, so where that is expected, the threads are virtual ones.
 */
final class ResultQueue implements Sink {
  private static final long LEAST_BYTES_AHEAD = 256 << 10;
  private static final long MOST_BYTES_AHEAD = 16 << 20;

  /** What a vector's objects take, which matters if batches have few rows. */
  private static final int VECTOR_BYTES = 128;

  /** Guesses at a text's length: a generous one for whether a result streams, and a usual one. */
  private static final int LONG_TEXT_BYTES = 1024;

  private static final int USUAL_TEXT_BYTES = 64;

  private static final long CANCELLATION_POLL_MILLIS = 20;

  private static final long HURRY_AFTER_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private record Waiting(Rows rows, long bytes) {}

  /** The rows of one morsel that have not been read yet. */
  private static final class Morsel {
    final Queue<Waiting> batches = new ArrayDeque<>();
    long bytes;
    boolean complete;
  }

  private final List<SqlType> types;
  private final MemoryAccount memory;
  private final MemoryPool pool;
  private final Cancellation cancellation;
  private final Map<Long, Morsel> morsels = new HashMap<>();
  private long reading;
  private volatile long waitingBytes;
  private volatile long bytesTaken;
  private long bytesWithReader;

  // These are set when the result starts.
  private Workers workers;
  private long capacity;

  /** The unread bytes that one morsel may make without its thread having to wait. */
  private long morselAllowance;

  /** Null unless morsels are left to be run in the background. */
  private @Nullable BackgroundTask producer;

  /** Whether the producer is running, or queued to run. */
  private boolean producing;

  private long submittedNanos;
  private volatile boolean closed;
  private @Nullable Throwable failure;

  ResultQueue(List<SqlType> types, MemoryAccount memory, MemoryPool pool, Workers workers) {
    this.pool = pool;
    this.types = types;
    this.memory = memory;
    this.workers = workers;
    this.cancellation = workers.cancellation();
  }

  /**
   * Runs the flow that feeds this sink: at once, if all its rows fit the buffer.
   *
   * @param estimatedRows how many rows the optimizer expects
   * @param deep whether the query nests too deeply for a virtual thread's stack
   */
  void start(
      Flow flow, double estimatedRows, boolean deep, Function<Workers, PipelineRunner> runner) {
    // Each thread may have a morsel under way, and together they must leave memory for others.
    capacity = Math.clamp(pool.free() / (4L * workers.threads()), 1, MOST_BYTES_AHEAD);
    if (flow.maxRows() <= capacity / rowBytes(flow, LONG_TEXT_BYTES)) {
      runner.apply(workers).runUntil(() -> false);
      return;
    }
    long morselCount =
        flow.pipelines().stream().mapToLong(pipeline -> pipeline.source().morselCount()).sum();
    double morselBytes =
        estimatedRows / Math.max(1, morselCount) * rowBytes(flow, USUAL_TEXT_BYTES);
    if (morselBytes > capacity / 4.0 && !deep) {
      workers = workers.virtual();
    } else {
      morselAllowance = capacity;
    }
    PipelineRunner pipelines = runner.apply(workers);
    producer = workers.newBackgroundTask(turnIsOver -> produce(pipelines, turnIsOver));
  }

  private long rowBytes(Flow flow, int textBytes) {
    long bytes = Math.max(1, Long.BYTES * types.size());
    for (int column = 0; column < types.size(); column++) {
      boolean isCopied =
          types.get(column).isText() && flow.layout().shapes().get(column).dictionary() == null;
      bytes += isCopied ? textBytes : 0;
    }
    return bytes;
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
    return waitingBytes > share * Math.min(capacity, LEAST_BYTES_AHEAD + bytesTaken);
  }

  @Override
  public BatchConsumer open(Driver driver) {
    driver.onMorselEnd(() -> complete(driver.position()));
    MemoryAccount reservedAlready = MemoryAccount.unlimited();
    return batch -> {
      long bytes = bytesToCopy(batch);
      makeRoom(driver.position(), bytes);
      return put(
          driver.position(), new Waiting(RowsBuilder.copyOf(batch, types, reservedAlready), bytes));
    };
  }

  private long bytesToCopy(Batch batch) {
    long bytes = types.size() * (VECTOR_BYTES + (long) Long.BYTES * batch.rowCount());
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

  private synchronized void makeRoom(long position, long bytes) {
    if (mustWait(position)) {
      workers.block(() -> {
        while (mustWait(position)) {
          cancellation.check();
          pause();
        }
      });
    }
    memory.reserve(bytes);
    waitingBytes += bytes;
    morselAt(position).bytes += bytes;
  }

  /** The morsel that the reader waits for may always go on, or nobody would. */
  private boolean mustWait(long position) {
    return producing
        && !closed
        && isFullerThan(1)
        && morselAt(position).bytes >= morselAllowance
        && (position != reading || !morselAt(position).batches.isEmpty());
  }

  private synchronized boolean put(long position, Waiting batch) {
    morselAt(position).batches.add(batch);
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
    memory.release(bytesWithReader);
    bytesWithReader = 0;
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
        bytesWithReader = batch.bytes();
        morsel.bytes -= bytesWithReader;
        waitingBytes -= bytesWithReader;
        bytesTaken += bytesWithReader;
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
    bytesWithReader = 0;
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
