package dev.dovetail.sql.datasets;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.file.FileExport;
import dev.dovetail.exec.file.UserPath;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import io.trino.tpch.TextPool;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** TPC-H as a folder with a Parquet file for each table. */
public final class TpchFiles {
  private static final int MOST_PARTS_AT_ONCE = 8;

  private TpchFiles() {}

  /**
   * Generates the files, or one share of each table. The generator makes a table in independent
   * pieces, and only a few of those are in memory at a time.
   */
  public static void write(
      Path folder, double scale, DataFolder.Part share, Storage storage, Workers workers) {
    Dataset.TPCH.checkRange(scale);
    TextPool text = TpchGenerator.textPool();
    for (TableSchema table : Dataset.TPCH.schemas()) {
      List<String> names = table.fields().stream().map(TableSchema.Field::name).toList();
      List<SqlType> types = table.fields().stream().map(TableSchema.Field::type).toList();
      long pieces = TpchGenerator.partsOf(table, scale);
      int end = (int) (pieces * share.number() / share.count());
      int step = Math.min(workers.threads(), MOST_PARTS_AT_ONCE);
      Queue<Rows> ready = new ArrayDeque<>();
      AtomicInteger made = new AtomicInteger((int) (pieces * (share.number() - 1) / share.count()));
      Supplier<@Nullable Batch> batches =
          () -> {
            if (ready.isEmpty() && made.get() < end) {
              int first = made.getAndAdd(step);
              Rows[] rows = new Rows[Math.min(step, end - first)];
              workers.forEach(
                  rows.length,
                  i -> {
                    RowsBuilder part = new RowsBuilder(types, MemoryAccount.unlimited());
                    TpchGenerator.generatePart(table, scale, first + i, text, part::append);
                    rows[i] = part.finish();
                  });
              ready.addAll(List.of(rows));
            }
            return ready.poll();
          };
      new FileExport(UserPath.trusted(DataFolder.prepare(folder, table.name(), share)), Map.of())
          .write(names, types, batches, storage, workers);
    }
  }

  /**
   * Makes the folder, and returns statements that copy any loaded dataset to it in the same layout.
   */
  public static List<String> copies(Dataset dataset, Path folder) {
    return dataset.schemas().stream()
        .map(table ->
            "COPY %s TO '%s'"
                .formatted(
                    table.name(),
                    DataFolder.prepare(folder, table.name(), DataFolder.Part.WHOLE)
                        .replace("'", "''")))
        .toList();
  }
}
