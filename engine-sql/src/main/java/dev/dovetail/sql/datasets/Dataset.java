package dev.dovetail.sql.datasets;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.storage.Progress;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.task.Workers;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A benchmark's tables, generated at any scale factor and cached for the next time. */
public enum Dataset {
  TPCH("TPC-H", "dbgen", 650_000_000, 0.0001, 100_000),
  TPCDS("TPC-DS", "dsdgen", 650_000_000, 0.001, 100_000),
  SKEW("Skew", "skewgen", 60_000_000, 0.001, 500);

  private final String title;
  private final String procedure;
  private final long bytesPerScale;
  private final double smallestScale;
  private final int largestScale;

  Dataset(
      String title, String procedure, long bytesPerScale, double smallestScale, int largestScale) {
    this.title = title;
    this.procedure = procedure;
    this.bytesPerScale = bytesPerScale;
    this.smallestScale = smallestScale;
    this.largestScale = largestScale;
  }

  /** Where generated data is kept between runs; null if this system has no such folder. */
  public static @Nullable Path cacheFolder() {
    return DatasetCache.defaultRoot(System.getenv());
  }

  /** The name as people write it, such as {@code TPC-H}. */
  public String title() {
    return title;
  }

  /** The name by which CALL creates the tables. */
  public String procedure() {
    return procedure;
  }

  /** The tables that {@link #load} returns, in its order. */
  public List<TableSchema> schemas() {
    return generator().schemas();
  }

  /** The tables, which the caller must close. Scale 0 gives them without rows. */
  public List<StoredTable> load(double scale, Storage storage, Workers workers, Progress progress) {
    return load(scale, cacheFolder(), storage, workers, progress);
  }

  /** The same with another cache folder, or with none. */
  public List<StoredTable> load(
      double scale, @Nullable Path cacheRoot, Storage storage, Workers workers, Progress progress) {
    checkScale(scale, storage.pool());
    TableGenerator generator = generator();
    String factor = BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    DatasetCache cache =
        cacheRoot == null || scale == 0
            ? null
            : new DatasetCache(
                cacheRoot.resolve(name().toLowerCase(Locale.ROOT) + "-sf" + factor),
                generator.version() + " at scale " + factor);
    List<StoredTable> tables = new ArrayList<>();
    try {
      if (scale == 0) {
        for (TableSchema schema : generator.schemas()) {
          try (TableBuilder empty = storage.newTable(schema, workers)) {
            tables.add(empty.finish());
          }
        }
      } else if (cache == null || !cache.read(generator.schemas(), storage, workers, tables)) {
        String task = "Generating " + title + " at scale " + factor;
        generator.generate(new Generation(scale, storage, workers, task, progress), tables);
        if (cache != null) {
          cache.write(tables, storage, workers);
        }
      }
      return tables;
    } catch (RuntimeException | Error e) {
      tables.forEach(StoredTable::close);
      throw e;
    }
  }

  private TableGenerator generator() {
    return switch (this) {
      case TPCH -> new TpchGenerator();
      case TPCDS -> new TpcdsGenerator();
      case SKEW -> new SkewGenerator();
    };
  }

  void checkRange(double scale) {
    if (scale != 0 && !(scale >= smallestScale && scale <= largestScale)) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          "the scale factor of %s must be from %s to %d, or 0 for empty tables, not %s"
              .formatted(
                  title,
                  BigDecimal.valueOf(smallestScale).stripTrailingZeros().toPlainString(),
                  largestScale,
                  scale));
    }
  }

  private void checkScale(double scale, MemoryPool pool) {
    checkRange(scale);
    long needed = (long) (scale * bytesPerScale);
    long free = Math.max(0, pool.free());
    if (needed > free) {
      throw new SqlException(
          ErrorCode.OUT_OF_MEMORY,
          "%s at this scale factor needs about %s, but memory_limit leaves %s; choose a smaller one, or SET memory_limit"
              .formatted(title, MemoryPool.describe(needed), MemoryPool.describe(free)));
    }
  }
}
