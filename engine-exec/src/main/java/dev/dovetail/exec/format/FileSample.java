package dev.dovetail.exec.format;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.scan.Splits;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A few thousand rows of some files, for estimates. Scattered rows would cost as much as a scan, so
 * it takes runs of consecutive rows from the starts of a few evenly spaced splits. A column is read
 * when the optimizer first asks about it.
 */
final class FileSample {
  private static final int RUNS = 8;
  private static final int ROWS = 8192;
  private static final int LARGE_SPLIT_ROWS = 1 << 16;
  private static final long MOST_BYTES_PER_COLUMN = 8 << 20;

  private final FileSet files;
  private final MemoryPool pool;
  private final Workers workers;
  private final Map<Integer, Optional<Rows>> columns = new HashMap<>();
  private final Map<List<Integer>, Double> distinctCounts = new ConcurrentHashMap<>();

  FileSample(FileSet files, MemoryPool pool, Workers workers) {
    this.files = files;
    this.pool = pool;
    this.workers = workers;
  }

  /** Null if a column could not be sampled, or is so clustered that the runs would mislead. */
  @Nullable Rows typicalRows(List<Integer> ordinals) {
    Rows rows = rows(ordinals);
    if (rows == null || rows.rowCount() == files.rowCount()) {
      return rows;
    }
    return IntStream.range(0, ordinals.size())
            .anyMatch(i -> isClustered(rows.column(i), rows.rowCount(), typeOf(ordinals.get(i))))
        ? null
        : rows;
  }

  /**
   * Whether the first run's values all lie on one side of the last run's, as in a sorted column.
   */
  private static boolean isClustered(Vector values, int count, SqlType type) {
    if (type.isText()) {
      return false;
    }
    LongSummaryStatistics first = summarize(values, 0, count / RUNS);
    LongSummaryStatistics last = summarize(values, count - count / RUNS, count);
    return first.getMax() < last.getMin() || last.getMax() < first.getMin();
  }

  private static LongSummaryStatistics summarize(Vector values, int from, int to) {
    return IntStream.range(from, to)
        .filter(row -> !values.isNull(row))
        .mapToLong(row -> values.values()[row])
        .summaryStatistics();
  }

  /** The estimated distinct combinations of these columns in all rows. */
  double distinctCount(List<Integer> ordinals) {
    Rows rows = rows(ordinals);
    return rows == null || rows.rowCount() == 0
        ? files.rowCount()
        : distinctCounts.computeIfAbsent(ordinals, _ -> estimateDistinct(rows));
  }

  /**
   * Capture and recapture: if the sample's halves hold a and b distinct values and share m of them,
   * there are about a * b / m in all. Halves that share none suggest that every run has new values.
   */
  private double estimateDistinct(Rows rows) {
    Set<Long> first = hashes(rows, 0, rows.rowCount() / 2);
    Set<Long> second = hashes(rows, rows.rowCount() / 2, rows.rowCount());
    long shared = first.stream().filter(second::contains).count();
    double seen = first.size() + second.size() - shared;
    double ifAllNew = seen * files.rowCount() / rows.rowCount();
    return shared == 0
        ? ifAllNew
        : Math.clamp((double) first.size() * second.size() / shared, seen, ifAllNew);
  }

  private static Set<Long> hashes(Rows rows, int from, int to) {
    Set<Long> hashes = new HashSet<>();
    for (int row = from; row < to; row++) {
      long hash = 0;
      for (Vector column : rows.columns()) {
        long value =
            column.isNull(row)
                ? Long.MIN_VALUE
                : column.hasStrings()
                    ? column.strings().get((int) column.values()[row]).hashCode()
                    : column.values()[row];
        hash = hash * 1_000_000_007 + value;
      }
      hashes.add(hash);
    }
    return hashes;
  }

  private synchronized @Nullable Rows rows(List<Integer> ordinals) {
    List<Vector> vectors = new ArrayList<>();
    int count = 0;
    for (int ordinal : ordinals) {
      Rows column = columns.computeIfAbsent(ordinal, this::tryToDraw).orElse(null);
      if (column == null) {
        return null;
      }
      vectors.add(column.column(0));
      count = column.rowCount();
    }
    return vectors.isEmpty() ? null : new Rows(vectors, count);
  }

  private Optional<Rows> tryToDraw(int ordinal) {
    Splits splits = new FileSplits(files, pool);
    try {
      return Optional.of(draw(splits, ordinal));
    } catch (SqlException e) {
      // The query may never read what failed here, and can be planned without a sample.
      workers.cancellation().check();
      return Optional.empty();
    } finally {
      splits.release();
    }
  }

  private Rows draw(Splits splits, int ordinal) {
    MemoryAccount memory = new MemoryPool(MOST_BYTES_PER_COLUMN).open("a sample");
    List<SqlType> type = List.of(typeOf(ordinal));
    int runCount = Math.min(runCount(), splits.count());
    List<RowsBuilder> runs =
        Stream.generate(() -> new RowsBuilder(type, memory)).limit(runCount).toList();
    workers.forEach(
        runCount,
        index -> {
          RowsBuilder run = runs.get(index);
          Vector values = new Vector();
          int split = files.isSeekable() ? (int) ((long) index * splits.count() / runCount) : index;
          splits.read(
              split,
              morsel -> {
                int count = Math.min(morsel.count(), ROWS / runCount - run.rowCount());
                morsel.column(ordinal).read(morsel.from(), count, values);
                run.append(new Rows(List.of(values), count));
                return run.rowCount() < ROWS / runCount;
              });
        });
    RowsBuilder all = new RowsBuilder(type, memory);
    runs.forEach(run -> all.append(run.view()));
    return all.finish();
  }

  /**
   * A run may cost as much as its whole split, so only a small share of large splits is visited.
   */
  private int runCount() {
    int splits = files.splits().size();
    boolean large = files.rowCount() > (long) splits * LARGE_SPLIT_ROWS;
    return Math.min(splits, large ? Math.clamp(splits / 32 * 2, 2, RUNS) : RUNS);
  }

  private SqlType typeOf(int ordinal) {
    return files.columns().get(ordinal).type();
  }
}
