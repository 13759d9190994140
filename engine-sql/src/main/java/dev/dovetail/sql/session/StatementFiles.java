package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.rewrite.projection.PruneColumns;
import dev.dovetail.exec.file.FileImport;
import dev.dovetail.exec.format.FileTable;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.task.Workers;
import java.util.HashMap;
import java.util.Map;

/** The files that one statement names in FROM. Each is opened once, however often it is named. */
final class StatementFiles implements AutoCloseable {
  private final Storage storage;
  private final Workers workers;
  private final Map<Reference, FileTable> opened = new HashMap<>();

  private record Reference(String path, Map<String, String> options) {}

  StatementFiles(Storage storage, Workers workers) {
    this.storage = storage;
    this.workers = workers;
  }

  Table open(String path, Map<String, String> options) {
    return opened.computeIfAbsent(
        new Reference(path, options), _ -> FileImport.open(path, options, storage.pool(), workers));
  }

  /**
   * The query without the columns that it does not need. It fails if it needs one that cannot be
   * read, whichever rewrites are on and whether or not any row gets that far.
   */
  Query withReadableColumns(Query query) {
    if (opened.isEmpty()) {
      return query;
    }
    Plan pruned = PruneColumns.keeping(query.columns(), query.plan());
    checkReadable(pruned);
    return query.withPlan(pruned);
  }

  private static void checkReadable(Plan plan) {
    if (plan instanceof Scan scan && scan.table() instanceof FileTable file) {
      scan.ordinals().forEach(file::checkReadable);
    }
    plan.inputs().forEach(StatementFiles::checkReadable);
  }

  @Override
  public void close() {
    opened.values().forEach(FileTable::close);
  }
}
