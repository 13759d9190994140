package dev.dovetail.exec.format;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.scan.Splits;
import dev.dovetail.exec.scan.TableSource;
import dev.dovetail.exec.scan.ZoneMap;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Files named in a query, as a table that is read where it lies. Row counts and bounds come from
 * the format, and estimates from a {@link FileSample}. It lasts for one statement.
 */
public final class FileTable implements TableSource, AutoCloseable {
  private static final int ROWS_SAMPLED_CHEAPLY = 1 << 17;

  private final FileSet files;
  private final TableSchema schema;
  private final MemoryPool pool;
  private final FileSample sample;
  private final Map<Integer, ZoneMap> zoneMaps = new ConcurrentHashMap<>();
  private final Queue<Splits> scans = new ConcurrentLinkedQueue<>();

  private volatile @Nullable SplitCache cache;

  public FileTable(
      String name,
      FileFormat format,
      List<DataFile> dataFiles,
      List<List<AddedColumn>> added,
      MemoryPool pool,
      Workers workers) {
    this.files = new FileSet(format, dataFiles, added, null, pool);
    this.pool = pool;
    this.sample = new FileSample(files, pool, workers);
    this.schema =
        new TableSchema(
            name,
            files.columns().stream()
                .map(column -> new TableSchema.Field(column.name(), column.type(), false))
                .toList(),
            List.of());
  }

  /** Fails if the column has an unsupported type or ambiguous values. */
  public void checkReadable(int ordinal) {
    files.columns().get(ordinal).checkReadable();
  }

  /**
   * Takes note of a query's scans of this table, before it runs and after any earlier has ended.
   */
  public void expect(List<Scan> planned) {
    close();
    List<Integer> ordinals =
        planned.stream().flatMap(scan -> scan.ordinals().stream()).distinct().toList();
    boolean readable =
        ordinals.stream().allMatch(ordinal -> files.columns().get(ordinal).problem() == null);
    cache =
        planned.size() > 1 && readable && !files.format().readsColumnsSeparately()
            ? new SplitCache(files, ordinals, pool)
            : null;
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public long rowCount() {
    return files.rowCount();
  }

  @Override
  public long maxRowCount() {
    return files.maxRowCount();
  }

  public Guesses guesses() {
    return files.guesses();
  }

  /** Whether a column is text, whatever the rows that have not been read hold. */
  public boolean isSurelyText(int ordinal) {
    return files.isSurelyText(ordinal);
  }

  /** The zone map of all rows. */
  private ZoneMap zoneMap(int ordinal) {
    return zoneMaps.computeIfAbsent(
        ordinal,
        _ ->
            IntStream.range(0, files.splits().size())
                .filter(files::startsChunk)
                .mapToObj(split -> files.zoneMapOfValues(split, ordinal))
                .reduce(ZoneMap::union)
                .orElse(ZoneMap.UNKNOWN));
  }

  @Override
  public ColumnStatistics statistics(int ordinal) {
    ZoneMap all = zoneMap(ordinal);
    boolean bounded = all.hasValues() && all.isBounded();
    double mostDistinct =
        bounded ? Math.min(rowCount(), (double) all.max() - all.min() + 1) : rowCount();
    return new ColumnStatistics(
        Math.min(all.nullCount(), rowCount()),
        mostDistinct,
        bounded ? new ColumnStatistics.Range(all.min(), all.max()) : null,
        false,
        false);
  }

  @Override
  public ColumnShape shape(int ordinal) {
    ColumnShape ofType = ColumnShape.of(schema.fields().get(ordinal).type());
    ColumnStatistics known = statistics(ordinal);
    TextDictionary texts = files.dictionary(ordinal);
    if (texts != null) {
      ColumnStatistics.Range codes = new ColumnStatistics.Range(0, texts.pool().size() - 1);
      return new ColumnShape(ofType.type(), known.nullCount() > 0, codes, texts.pool());
    }
    return new ColumnShape(
        ofType.type(),
        known.nullCount() > 0,
        known.range() != null ? known.range() : ofType.range(),
        null);
  }

  @Override
  public double distinctCount(List<Integer> ordinals) {
    double atMost =
        ordinals.stream()
            .mapToDouble(ordinal -> statistics(ordinal).distinctCount())
            .reduce(1, (a, b) -> a * b);
    // Many rows in a small range, as in a foreign key, probably fill it.
    if (ordinals.size() == 1 && rowCount() > ROWS_SAMPLED_CHEAPLY && atMost <= rowCount() / 4.0) {
      return atMost;
    }
    TextDictionary texts = ordinals.size() == 1 ? files.dictionary(ordinals.getFirst()) : null;
    return Math.min(atMost, texts != null ? texts.pool().size() : sample.distinctCount(ordinals));
  }

  @Override
  public @Nullable Batch sample(List<Integer> ordinals) {
    return sample.typicalRows(ordinals);
  }

  @Override
  public Splits splits(int morselRows) {
    Splits splits = new FileSplits(files, pool);
    scans.add(splits);
    SplitCache shared = cache;
    return shared == null ? splits : shared.over(splits);
  }

  /**
   * Frees the cache, and what scans that stopped early have left open. No thread may still be
   * reading.
   */
  @Override
  public void close() {
    scans.forEach(Splits::release);
    scans.clear();
    SplitCache shared = cache;
    if (shared != null) {
      shared.close();
    }
  }
}
