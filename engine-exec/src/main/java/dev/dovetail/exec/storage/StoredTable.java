package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.scan.Splits;
import dev.dovetail.exec.scan.TableSource;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * One immutable version of a table. Its memory lies outside the heap and is freed when the last
 * holder closes it, so whoever reads it must {@link #retain} it first. Thread-safe.
 *
 * <pre>
 *                 id            price          colour                  remark
 *   chunk 0       int16         int32          int8 codes --+          offsets, bytes
 *   chunk 1       int32         int32          int8 codes --+          offsets, bytes
 *                 (min, max and NULL count in each)         +-- one dictionary
 * </pre>
 */
public final class StoredTable implements TableSource, AutoCloseable {

  private final TableSchema schema;
  private final List<Chunk> chunks;
  private final long rowCount;
  private final long dictionaryBytes;
  private final List<ColumnShape> shapes = new ArrayList<>();
  private final MemoryPool pool;
  private final MemoryAccount memory;
  private final AtomicInteger references = new AtomicInteger(1);
  private final AtomicReferenceArray<@Nullable ColumnStatistics> statistics;
  private final Map<Set<Integer>, Double> distinctCounts = new ConcurrentHashMap<>();
  private @Nullable TableSample sample;

  /** The cache file in which some or all of the chunks lie. */
  private final @Nullable MappedFile file;

  /** Takes over the chunks, unless it fails. */
  StoredTable(
      TableSchema schema,
      List<Chunk> chunks,
      Map<Integer, Dictionary> dictionaries,
      @Nullable MappedFile file,
      MemoryPool pool) {
    this.file = file;
    this.schema = schema;
    this.chunks = List.copyOf(chunks);
    this.rowCount = chunks.stream().mapToLong(Chunk::rowCount).sum();
    this.pool = pool;
    this.statistics = new AtomicReferenceArray<>(schema.fields().size());
    for (int i = 0; i < schema.fields().size(); i++) {
      shapes.add(findShape(i, dictionaries.get(i)));
    }
    this.dictionaryBytes = dictionaries.values().stream().mapToLong(Dictionary::byteSize).sum();
    this.memory = pool.open("table " + schema.name());
    memory.reserve(dictionaryBytes);
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public long rowCount() {
    return rowCount;
  }

  /** The rows in the order of their insertion. No chunk is empty, and any may be partial. */
  public List<Chunk> chunks() {
    return chunks;
  }

  @Override
  public ColumnShape shape(int ordinal) {
    return shapes.get(ordinal);
  }

  @Override
  public boolean isInMemory() {
    return true;
  }

  @Override
  public Splits splits(int morselRows) {
    return new ChunkSplits(chunks, morselRows);
  }

  /** Fails if the table lies in a cache file that another program has changed. */
  public void checkFile() {
    if (file != null) {
      file.checkUnchanged(schema.name(), callingThread());
    }
  }

  @Nullable MappedFile file() {
    return file;
  }

  public long byteSize() {
    return dictionaryBytes + chunks.stream().mapToLong(Chunk::byteSize).sum();
  }

  @Override
  public ColumnStatistics statistics(int ordinal) {
    ColumnStatistics known = statistics.get(ordinal);
    return known != null ? known : profile(ordinal, callingThread());
  }

  @Override
  public ColumnStatistics.@Nullable Range extremes(int ordinal) {
    ColumnShape shape = shape(ordinal);
    boolean hasValues =
        chunks.stream().anyMatch(chunk -> chunk.column(ordinal).nullCount() < chunk.rowCount());
    return hasValues && !shape.type().isText() ? shape.range() : null;
  }

  void computeStatistics(Workers workers) {
    workers.forEach(shapes.size(), ordinal -> profile(ordinal, workers));
  }

  /** For callers that offer no threads of their statement, such as the optimizer. */
  private static Workers callingThread() {
    return new Workers(1, new Cancellation()).alone();
  }

  void setStatistics(int ordinal, ColumnStatistics known) {
    statistics.set(ordinal, known);
  }

  private ColumnStatistics profile(int ordinal, Workers workers) {
    try (StoredTable held = retain()) {
      ColumnStatistics found = new ColumnProfiler(held, ordinal).profile(pool, workers);
      setStatistics(ordinal, found);
      return found;
    }
  }

  @Override
  public double distinctCount(List<Integer> ordinals) {
    Set<Integer> columns = new TreeSet<>(ordinals);
    if (columns.size() == 1) {
      return statistics(ordinals.getFirst()).distinctCount();
    }
    if (rowCount == 0
        || (!schema.primaryKey().isEmpty() && columns.containsAll(schema.primaryKey()))
        || columns.stream().anyMatch(ordinal -> statistics(ordinal).unique())) {
      return rowCount;
    }
    return distinctCounts.computeIfAbsent(
        columns,
        key -> {
          try (StoredTable held = retain()) {
            return Math.clamp(
                DistinctSketch.estimate(schema, held.chunks, List.copyOf(key), callingThread()),
                1,
                (double) rowCount);
          }
        });
  }

  @Override
  public synchronized Batch sample(List<Integer> ordinals) {
    try (StoredTable held = retain()) {
      sample = sample != null ? sample : new TableSample(held, memory);
      return sample.rows(ordinals);
    }
  }

  private ColumnShape findShape(int ordinal, @Nullable Dictionary dictionary) {
    SqlType type = schema.fields().get(ordinal).type();
    boolean nullable = false;
    boolean integers =
        type.isText()
            ? dictionary != null
            : !type.isFloating() && type.kind() != SqlType.Kind.INTERVAL;
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (Chunk chunk : chunks) {
      ColumnChunk column = chunk.column(ordinal);
      nullable |= column.nullCount() > 0;
      integers &= column.width() > 0;
      if (column.nullCount() < chunk.rowCount()) {
        min = Math.min(min, column.min());
        max = Math.max(max, column.max());
      }
    }
    ColumnStatistics.Range range =
        min > max ? new ColumnStatistics.Range(0, 0) : new ColumnStatistics.Range(min, max);
    return new ColumnShape(
        type, nullable, integers ? range : null, dictionary == null ? null : dictionary.strings());
  }

  /** Keeps this version's memory until one more call of {@link #close}. */
  public StoredTable retain() {
    if (references.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
      throw new SqlException(ErrorCode.CLOSED, "table \"" + schema.name() + "\" is no longer open");
    }
    return this;
  }

  @Override
  public void close() {
    int remaining = references.getAndUpdate(count -> Math.max(0, count - 1)) - 1;
    assert remaining >= 0 : "table " + schema.name() + " was closed more often than retained";
    if (remaining == 0) {
      chunks.forEach(Chunk::release);
      memory.close();
    }
  }

  @Override
  public String toString() {
    return schema.name();
  }
}
