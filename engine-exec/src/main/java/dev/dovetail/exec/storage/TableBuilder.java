package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.StringPool;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes a table, or the next version of one. Rows are encoded a chunk at a time, so loading needs
 * little more memory than the result. Nothing is visible before {@link #finish}, and closing an
 * unfinished builder frees all that it made. One thread drives it.
 */
public final class TableBuilder implements AutoCloseable {
  /** Rewriting so few rows costs less than having one more chunk to scan. */
  private static final int FEW_ROWS = 512;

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

  /** Rows of the earlier version, whose constraints have been checked. */
  private final long inheritedRows;

  private final @Nullable MappedFile inheritedFile;

  TableBuilder(
      Storage storage, TableSchema schema, @Nullable StoredTable earlier, Workers workers) {
    this.storage = storage;
    this.schema = schema;
    this.workers = workers;
    this.memory = storage.pool().open("loading table " + schema.name());
    this.encoder = new ArrowEncoder(storage.allocator());
    this.inheritedRows = earlier == null ? 0 : earlier.rowCount();
    // A tiny table is encoded afresh, so that its first rows do not settle its encodings for good.
    StoredTable shared = inheritedRows > FEW_ROWS ? earlier : null;
    this.inheritedFile = shared == null ? null : shared.file();
    try {
      for (int i = 0; i < schema.fields().size(); i++) {
        StringPool entries = shared == null ? StringPool.EMPTY : shared.shape(i).dictionary();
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

  /** The table, which the caller must close. Fails if a row breaks NOT NULL or the primary key. */
  public StoredTable finish() {
    writer.flush(chunks);
    mergeSmallTail();
    long rows = chunks.stream().mapToLong(Chunk::rowCount).sum();
    Workers helpers = workers.forRows(rows - inheritedRows);
    Map<Integer, Dictionary> finished = new HashMap<>();
    dictionaries.forEach((ordinal, builder) -> {
      Dictionary dictionary = builder.finish(chunks, ordinal, encoder, helpers);
      if (dictionary != null) {
        finished.put(ordinal, dictionary);
      }
    });
    checkConstraints(rows, helpers);
    memory.close();
    StoredTable table = new StoredTable(schema, chunks, finished, inheritedFile, storage.pool());
    chunks.clear();
    // After a small insert, statistics wait until a query asks for them.
    if (rows - inheritedRows > Math.max(FEW_ROWS, inheritedRows / 8)) {
      try {
        table.computeStatistics(helpers);
      } catch (RuntimeException | Error e) {
        table.close();
        throw e;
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

  private void checkConstraints(long rows, Workers helpers) {
    for (int i = 0; i < schema.fields().size(); i++) {
      int ordinal = i;
      TableSchema.Field field = schema.fields().get(i);
      if ((field.notNull() || schema.primaryKey().contains(i))
          && chunks.stream().anyMatch(chunk -> chunk.column(ordinal).nullCount() > 0)) {
        throw new SqlException(
            ErrorCode.NOT_NULL_VIOLATION,
            "column \"%s\" of table \"%s\" is NOT NULL, but a row has NULL there"
                .formatted(field.name(), schema.name()));
      }
    }
    if (schema.primaryKey().isEmpty()) {
      return;
    }
    boolean mostlyNew = rows - inheritedRows > Math.max(FEW_ROWS, inheritedRows);
    if (mostlyNew
        && DistinctHashes.allDiffer(schema, chunks, schema.primaryKey(), memory, helpers)) {
      return;
    }
    DuplicateFinder finder = new DuplicateFinder(schema, chunks, schema.primaryKey());
    String key = finder.find(inheritedRows, memory, workers.cancellation());
    if (key != null) {
      throw new SqlException(
          ErrorCode.UNIQUE_VIOLATION,
          "duplicate key %s violates the PRIMARY KEY of table \"%s\""
              .formatted(key, schema.name()));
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
