package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.scan.Partners;
import dev.dovetail.exec.scan.Splits;
import dev.dovetail.exec.scan.TableSource;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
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
  private final Map<Integer, Dictionary> dictionaries;
  private final long dictionaryBytes;
  private final List<Runnable> dictionaryReleases = new ArrayList<>();
  private final List<ColumnShape> shapes = new ArrayList<>();
  private final MemoryPool pool;
  private final MemoryAccount memory;
  private final AtomicInteger references = new AtomicInteger(1);
  private final AtomicReferenceArray<@Nullable ColumnStatistics> statistics;
  private final KeyStatistics keyStatistics = new KeyStatistics(this);
  private @Nullable TableSample sample;
  private final Map<Integer, EarlierStatistics> inherited = new ConcurrentHashMap<>();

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
    this.dictionaries = Map.copyOf(dictionaries);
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
    try {
      memory.reserve(chunks.stream().mapToLong(Chunk::fingerprintBytes).sum());
      for (Dictionary each : dictionaries.values()) {
        dictionaryReleases.add(each.memory().hold(each.byteSize(), pool, "table " + schema.name()));
      }
    } catch (RuntimeException | Error e) {
      releaseHeap();
      throw e;
    }
  }

  private void releaseHeap() {
    dictionaryReleases.forEach(Runnable::run);
    memory.close();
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

  @Nullable Dictionary dictionary(int ordinal) {
    return dictionaries.get(ordinal);
  }

  /** This table with one column in another encoding. Takes over the chunks, unless it fails. */
  StoredTable withDictionary(int ordinal, Dictionary dictionary, List<Chunk> recoded) {
    Map<Integer, Dictionary> all = new HashMap<>(dictionaries);
    all.put(ordinal, dictionary);
    StoredTable table = new StoredTable(schema, recoded, all, file, pool);
    for (int i = 0; i < shapes.size(); i++) {
      table.statistics.set(i, statistics.get(i));
    }
    return table;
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
  static Workers callingThread() {
    return new Workers(1, new Cancellation()).alone();
  }

  /** What is known of each column, for the next version to start from. */
  Map<Integer, EarlierStatistics> knownStatistics() {
    Map<Integer, EarlierStatistics> known = new HashMap<>(inherited);
    for (int ordinal = 0; ordinal < shapes.size(); ordinal++) {
      ColumnStatistics own = statistics.get(ordinal);
      EarlierStatistics earlier = known.get(ordinal);
      if (own != null) {
        known.put(
            ordinal,
            new EarlierStatistics(own, rowCount, earlier == null ? 0 : earlier.changedRows()));
      }
    }
    return known;
  }

  /** Takes over those of an earlier version's statistics that its changes have not outdated. */
  void inherit(Map<Integer, EarlierStatistics> known, StoredTable earlier) {
    inherited.putAll(known);
    inherited.values().removeIf(each -> !each.suits(rowCount));
    keyStatistics.inherit(earlier.keyStatistics, inherited.keySet());
  }

  /**
   * This table under another schema, sharing its memory. Fails if a row breaks NOT NULL or one of
   * the keys that are new, or if {@code check}, which sees all rows, does.
   *
   * @param sources for each column of the schema, its ordinal in this table
   */
  public StoredTable redefine(
      TableSchema next, List<Integer> sources, Consumer<Batch> check, Workers workers) {
    List<Chunk> shared =
        chunks.stream()
            .map(chunk ->
                Chunk.of(
                    sources.size(), chunk.rowCount(), i -> chunk.column(sources.get(i)).retain()))
            .toList();
    try (MemoryAccount scratch = pool.open("checking table " + next.name())) {
      ConstraintCheck.notNull(next, shared);
      NewRows all = NewRows.all(shared);
      all.forEach(check);
      List<List<Integer>> known =
          schema.constraints(Constraint.Key.class).stream().map(Constraint.Key::columns).toList();
      for (Constraint.Key key : next.constraints(Constraint.Key.class)) {
        if (!known.contains(key.columns().stream().map(sources::get).toList())) {
          ConstraintCheck.unique(next, key, all, scratch, workers);
        }
      }
      return withColumns(next, sources, shared);
    } catch (RuntimeException | Error e) {
      shared.forEach(Chunk::release);
      throw e;
    }
  }

  private StoredTable withColumns(TableSchema next, List<Integer> sources, List<Chunk> shared) {
    Map<Integer, Dictionary> kept = new HashMap<>();
    for (int i = 0; i < sources.size(); i++) {
      Dictionary dictionary = dictionary(sources.get(i));
      if (dictionary != null) {
        kept.put(i, dictionary);
      }
    }
    StoredTable table = new StoredTable(next, shared, kept, file, pool);
    for (int i = 0; i < sources.size(); i++) {
      table.statistics.set(i, statistics.get(sources.get(i)));
      EarlierStatistics earlier = inherited.get(sources.get(i));
      if (earlier != null) {
        table.inherited.put(i, earlier);
      }
    }
    return table;
  }

  void setStatistics(int ordinal, ColumnStatistics known) {
    statistics.set(ordinal, known);
  }

  private ColumnStatistics profile(int ordinal, Workers workers) {
    try (StoredTable held = retain()) {
      ColumnStatistics found =
          new ColumnProfiler(held, ordinal).profile(inherited.get(ordinal), pool, workers);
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
    return keyStatistics.distinctCount(columns);
  }

  @Override
  public double sharedCombinations(
      List<Integer> ordinals, Table other, List<Integer> otherOrdinals) {
    return other instanceof StoredTable that
        ? keyStatistics.sharedCombinations(ordinals, that.keyStatistics, otherOrdinals)
        : 1;
  }

  @Override
  public double runLength(int ordinal) {
    return keyStatistics.runLength(ordinal);
  }

  @Override
  public List<Partners> partnersOf(Vector keys, int count, int ordinal) {
    return keyStatistics.partnersOf(keys, count, ordinal);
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
      releaseHeap();
    }
  }

  @Override
  public String toString() {
    return schema.name();
  }
}
