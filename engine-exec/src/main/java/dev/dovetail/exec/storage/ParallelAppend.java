package dev.dovetail.exec.storage;

import dev.dovetail.exec.vector.Batch;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/**
 * Appends rows that several threads make at once, in parts numbered from 0. A thread encodes its
 * part into chunks without waiting for any other, and the chunks then line up by number.
 *
 * <p>A selective query gives parts of few rows, and a table of tiny chunks is slow to scan. So
 * neighbouring small chunks are merged, by the thread whose part completes a run of them:
 *
 * <pre>
 *   rows in each part     16,384   900   0   2,000   700   16,384
 *   rows in each chunk    16,384   |-------3,600-------|   16,384
 * </pre>
 *
 * <p>The chunks depend only on the parts, and not on which thread came first.
 */
public final class ParallelAppend {
  /** A quarter of a morsel. Smaller chunks are merged, which encodes their rows a second time. */
  static final int SMALL_CHUNK_ROWS = 4096;

  private final List<Chunk> table;
  private final ChunkWriter tableWriter;
  private final Supplier<ChunkWriter> newWriter;
  private final LongAdder rowCount = new LongAdder();

  // All that follows is guarded by this object's lock.
  private final Deque<ChunkWriter> idleWriters;

  /** The parts that are under way, or that wait for an earlier one to end. */
  private final NavigableMap<Long, Part> parts = new TreeMap<>();

  private long nextPart;

  /** The chunks of the parts before {@code nextPart}. A group is one chunk, or a run to merge. */
  private final List<List<Chunk>> groups = new ArrayList<>();

  /** The rows in the last group if more small chunks may join it, or else 0. */
  private int runRows;

  /** {@code tableWriter} may hold rows that belong after the chunks of {@code table}. */
  ParallelAppend(
      List<Chunk> table,
      ChunkWriter tableWriter,
      Deque<ChunkWriter> idleWriters,
      Supplier<ChunkWriter> newWriter) {
    this.table = table;
    this.tableWriter = tableWriter;
    this.idleWriters = idleWriters;
    this.newWriter = newWriter;
  }

  /** Consecutive rows, which one thread appends. */
  public final class Part {
    private final ChunkWriter writer;
    private final List<Chunk> chunks = new ArrayList<>();
    private boolean ended;

    private Part(ChunkWriter writer) {
      this.writer = writer;
    }

    public void append(Batch batch) {
      rowCount.add(batch.rowCount());
      writer.append(batch, writer == tableWriter ? table : chunks);
    }

    public void end() {
      if (writer != tableWriter) {
        writer.flush(chunks);
      }
      lineUp(this).forEach(ParallelAppend.this::merge);
    }
  }

  /**
   * Part 0 goes on with the rows that the table's own writer holds. A batch of single-row inserts
   * thus fills whole chunks.
   */
  public synchronized Part begin(long number) {
    Part part = new Part(number == 0 ? tableWriter : borrowWriter());
    parts.put(number, part);
    return part;
  }

  /** Call it when every part has ended. Returns the number of rows. */
  public long finish() {
    assert parts.isEmpty() : "part " + nextPart + " has not ended";
    if (runRows > 0) {
      merge(groups.getLast());
    }
    if (!groups.isEmpty()) {
      tableWriter.flush(table);
    }
    groups.forEach(table::addAll);
    groups.clear();
    return rowCount.sum();
  }

  /** Frees what a failed append has made. No thread may still work on it. */
  void abandon() {
    parts.values().forEach(part -> part.chunks.forEach(Chunk::release));
    parts.clear();
    groups.forEach(group -> group.forEach(Chunk::release));
    groups.clear();
  }

  /** Groups the chunks whose predecessors are all known, and returns the runs now complete. */
  private synchronized List<List<Chunk>> lineUp(Part ended) {
    ended.ended = true;
    if (ended.writer != tableWriter) {
      idleWriters.push(ended.writer);
    }
    List<List<Chunk>> completeRuns = new ArrayList<>();
    for (Part part; (part = parts.get(nextPart)) != null && part.ended; ) {
      part.chunks.forEach(chunk -> addToGroup(chunk, completeRuns));
      parts.remove(nextPart++);
    }
    return completeRuns;
  }

  private void addToGroup(Chunk chunk, List<List<Chunk>> completeRuns) {
    boolean small = chunk.rowCount() < SMALL_CHUNK_ROWS;
    if (runRows > 0 && (!small || runRows + chunk.rowCount() > Chunk.MAX_ROWS)) {
      completeRuns.add(groups.getLast());
      runRows = 0;
    }
    if (runRows == 0) {
      groups.add(new ArrayList<>());
    }
    groups.getLast().add(chunk);
    runRows += small ? chunk.rowCount() : 0;
  }

  private void merge(List<Chunk> run) {
    if (run.size() > 1) {
      ChunkWriter writer = borrowWriter();
      writer.merge(run, 0);
      synchronized (this) {
        idleWriters.push(writer);
      }
    }
  }

  /** Writers are reused, since each has buffers for a chunk, and remembers the text it has seen. */
  private synchronized ChunkWriter borrowWriter() {
    return idleWriters.isEmpty() ? newWriter.get() : idleWriters.pop();
  }
}
