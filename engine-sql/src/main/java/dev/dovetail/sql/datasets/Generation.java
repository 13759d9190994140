package dev.dovetail.sql.datasets;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.exec.storage.Progress;
import dev.dovetail.exec.storage.RowProducer;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One run of a generator: where its tables go, and how far it has come. */
final class Generation {
  private final double scale;
  private final Storage storage;
  private final Workers workers;
  private final String task;
  private final Progress progress;
  private long totalParts;
  private long doneParts;

  /** Makes the rows of one of a table's parts, which are numbered from 0. */
  interface PartMaker {
    void make(int part, Consumer<Batch> out);
  }

  Generation(double scale, Storage storage, Workers workers, String task, Progress progress) {
    this.scale = scale;
    this.storage = storage;
    this.workers = workers;
    this.task = task;
    this.progress = progress;
  }

  double scale() {
    return scale;
  }

  /** Announces the number of parts of all tables together. */
  synchronized void start(long parts) {
    totalParts = parts;
    progress.update(task, 0, totalParts);
  }

  TableBuilder newTable(TableSchema schema) {
    return storage.newTable(schema, workers);
  }

  /** Makes the parts in parallel, and joins them in order. */
  StoredTable build(TableSchema schema, int parts, PartMaker maker) {
    try (TableBuilder builder = newTable(schema)) {
      builder.appendAll(
          IntStream.range(0, parts)
              .<RowProducer>mapToObj(part ->
                  out -> {
                    maker.make(part, out);
                    partDone();
                  })
              .iterator());
      return builder.finish();
    }
  }

  private synchronized void partDone() {
    progress.update(task, ++doneParts, totalParts);
  }
}
