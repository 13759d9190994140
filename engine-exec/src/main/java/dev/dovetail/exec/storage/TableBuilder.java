package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a table, or the next version of one. Rows are encoded a chunk at a time, so loading needs
 * little more memory than the result. Nothing is visible before {@link #finish}, and closing an
 * unfinished builder frees all that it made. One thread drives it.
 */
public final class TableBuilder implements AutoCloseable {
  /** Rewriting so few rows costs less than having one more chunk to scan. */
  static final int FEW_ROWS = 512;

  private final Storage storage;
  private final TableSchema schema;
  private final Workers workers;
  private final MemoryAccount memory;
  private final ArrowEncoder encoder;
  private final Map<Integer, DictionaryBuilder> dictionaries = new TreeMap<>();
  private final List<Chunk> chunks = new ArrayList<>();
  private final ChunkWriter writer;
  private final Deque<ChunkWriter> idleWriters = new ArrayDeque<>();
  private @Nullable ParallelAppend parallelAppend;

  /** The leading rows that come from the earlier version. */
  private long inheritedRows;

  private long changedRows;

  /** The columns that were assigned, and the rows, counted from the table's start. */
  private List<Integer> updatedColumns = List.of();

  private long[] updatedRows = {};

  private final @Nullable StoredTable earlier;
  private final Map<Integer, EarlierStatistics> statistics;

  private final @Nullable MappedFile inheritedFile;

  TableBuilder(
      Storage storage,
      TableSchema schema,
      @Nullable StoredTable earlier,
      boolean keepsAddresses,
      Workers workers) {
    this.earlier = earlier;
    this.statistics = earlier == null ? new HashMap<>() : earlier.knownStatistics();
    this.storage = storage;
    this.schema = schema;
    this.workers = workers;
    this.memory = storage.pool().open("loading table " + schema.name());
    this.encoder = new ArrowEncoder(storage.allocator());
    this.inheritedRows = earlier == null ? 0 : earlier.rowCount();
    // A tiny table is encoded afresh, so that its first rows do not settle its encodings for good.
    StoredTable shared = inheritedRows > (keepsAddresses ? 0 : FEW_ROWS) ? earlier : null;
    this.inheritedFile = shared == null ? null : shared.file();
    try {
      for (int i = 0; i < schema.fields().size(); i++) {
        Dictionary entries = shared == null ? new Dictionary() : shared.dictionary(i);
        if (schema.fields().get(i).type().isText() && entries != null) {
          dictionaries.put(i, new DictionaryBuilder(entries, memory));
        }
      }
      this.writer = newWriter();
      for (Chunk chunk : earlier == null ? List.<Chunk>of() : earlier.chunks()) {
        if (shared == null) {
          writer.append(chunk, chunks);
        } else {
          chunks.add(chunk.share());
        }
      }
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  public TableSchema schema() {
    return schema;
  }

  public Storage storage() {
    return storage;
  }

  /** Copies the rows, whose columns have the table's types. */
  public void append(Batch batch) {
    writer.append(batch, chunks);
  }

  /**
   * Runs the producers on all threads and appends their rows in the producers' order. The iterator
   * is advanced by one thread at a time. If several fail, the error is that of the earliest.
   *
   * @return the number of rows
   */
  public long appendAll(Iterator<RowProducer> producers) {
    ParallelAppend append = appendInParallel();
    OrderedTasks.run(
        producers,
        workers,
        () ->
            (producer, index) -> {
              ParallelAppend.Part part = append.begin(index);
              producer.produce(batch -> {
                workers.cancellation().check();
                part.append(batch);
              });
              part.end();
            });
    return append.finish();
  }

  /** The builder may not be used again until the append has finished, except to close it. */
  public ParallelAppend appendInParallel() {
    parallelAppend = new ParallelAppend(chunks, writer, idleWriters, this::newWriter);
    return parallelAppend;
  }

  /** An empty list of changes to the given columns, or of rows to delete if there are none. */
  public RowChanges newChanges(List<Integer> assigned) {
    return new RowChanges(schema, assigned, memory);
  }

  /**
   * Rewrites the chunks that have changes, on all threads. Call it once. Rows may be appended
   * beside updates, but not beside deletions.
   */
  public void apply(RowChanges changes, boolean fastPaths) {
    List<Integer> touched =
        IntStream.range(0, chunks.size()).filter(i -> changes.ofChunk(i) != null).boxed().toList();
    List<List<Chunk>> rewritten =
        Stream.<List<Chunk>>generate(ArrayList::new).limit(touched.size()).toList();
    boolean deletes = changes.assigned().isEmpty();
    if (!deletes) {
      updatedColumns = changes.assigned();
      updatedRows = changes.positionsIn(chunks);
    }
    try {
      workers.forEach(
          touched.size(),
          _ -> {
            ChunkWriter own = newWriter();
            return i -> {
              Chunk chunk = chunks.get(touched.get(i));
              RowChanges.OfChunk ofChunk = Objects.requireNonNull(changes.ofChunk(touched.get(i)));
              if (deletes) {
                own.delete(chunk, ofChunk, fastPaths, rewritten.get(i));
              } else if (fastPaths) {
                own.update(chunk, ofChunk, rewritten.get(i));
              } else {
                own.updateRowByRow(chunk, ofChunk, rewritten.get(i));
              }
            };
          },
          () -> false);
    } finally {
      // After a failure too, the builder takes over the new chunks, so that closing frees them.
      for (int i = touched.size() - 1; i >= 0; i--) {
        int index = touched.get(i);
        chunks.remove(index).release();
        chunks.addAll(index, rewritten.get(i));
      }
    }
    changedRows = changes.rowCount();

    if (deletes) {
      inheritedRows -= changedRows;
      mergeSmallNeighbours();
      statistics.replaceAll((_, known) -> known.afterDelete(changedRows));
    }
    for (int ordinal : changes.assigned()) {
      statistics.computeIfPresent(ordinal, (_, known) -> known.afterUpdate(changedRows));
    }
  }

  /** Keeps deletions from leaving a table of tiny chunks, which is slow to scan. */
  private void mergeSmallNeighbours() {
    for (int first = 0; first < chunks.size(); first++) {
      int end = first;
      int rows = 0;
      while (end < chunks.size()
          && chunks.get(end).rowCount() < ParallelAppend.SMALL_CHUNK_ROWS
          && rows + chunks.get(end).rowCount() <= Chunk.MAX_ROWS) {
        rows += chunks.get(end++).rowCount();
      }
      if (end - first > 1) {
        writer.merge(chunks.subList(first, end), 0);
      }
    }
  }

  /** The table, which the caller must close. Fails if a row breaks NOT NULL or a key. */
  public StoredTable finish() {
    return finish(_ -> {});
  }

  /** The same for a table with CHECK constraints, which {@code check} tests on the new rows. */
  public StoredTable finish(Consumer<Batch> check) {
    writer.flush(chunks);
    long rows = chunks.stream().mapToLong(Chunk::rowCount).sum();
    if (rows > inheritedRows) {
      mergeSmallTail();
    }
    Workers helpers = workers.forRows(rows - inheritedRows + changedRows);
    Map<Integer, Dictionary> finished = new HashMap<>();
    dictionaries.forEach((ordinal, builder) -> {
      Dictionary dictionary = builder.finish(chunks, ordinal, encoder, helpers);
      if (dictionary != null) {
        finished.put(ordinal, dictionary);
      }
    });
    ConstraintCheck.notNull(schema, chunks);
    NewRows newRows = new NewRows(chunks, updatedRows, inheritedRows);
    if (!schema.constraints(Constraint.Check.class).isEmpty()) {
      newRows.forEach(check);
    }
    for (Constraint.Key key : schema.constraints(Constraint.Key.class)) {
      if (rows > inheritedRows || !Collections.disjoint(updatedColumns, key.columns())) {
        ConstraintCheck.unique(schema, key, newRows, memory, helpers);
      }
    }
    memory.close();
    StoredTable table = new StoredTable(schema, chunks, finished, inheritedFile, storage.pool());
    chunks.clear();
    if (earlier != null) {
      statistics.replaceAll((_, known) -> known.afterInsert(rows - inheritedRows));
      table.inherit(statistics, earlier);
    }
    // After a small change, statistics wait until a query asks for them.
    if (rows - inheritedRows + changedRows > Math.max(FEW_ROWS, inheritedRows / 8)) {
      try (table) {
        table.computeStatistics(helpers);
        // Waiting for the table to double keeps a series of loads from encoding it each time.
        return rows >= 2 * inheritedRows
            ? LargeDictionary.encodeSuitableColumns(table, storage, helpers)
            : table.retain();
      }
    }
    return table;
  }

  /**
   * Merges the last chunks while each is no longer than those after it, as carries run through a
   * binary counter. A row inserted alone is thus rewritten a bounded number of times, and a table
   * ends in only a few partial chunks.
   */
  private void mergeSmallTail() {
    int first = chunks.size() - 1;
    int rows = first < 0 ? 0 : chunks.get(first).rowCount();
    while (first > 0
        && chunks.get(first - 1).rowCount() <= Math.max(FEW_ROWS, rows)
        && chunks.get(first - 1).rowCount() + rows <= Chunk.MAX_ROWS) {
      rows += chunks.get(--first).rowCount();
    }
    if (chunks.size() - first > 1) {
      writer.merge(chunks, first);
    }
  }

  private ChunkWriter newWriter() {
    List<ColumnBuffer> columns = new ArrayList<>();
    for (int i = 0; i < schema.fields().size(); i++) {
      columns.add(new ColumnBuffer(schema.fields().get(i).type(), dictionaries.get(i), memory));
    }
    return new ChunkWriter(columns, encoder);
  }

  @Override
  public void close() {
    if (parallelAppend != null) {
      parallelAppend.abandon();
    }
    chunks.forEach(Chunk::release);
    chunks.clear();
    memory.close();
  }
}
