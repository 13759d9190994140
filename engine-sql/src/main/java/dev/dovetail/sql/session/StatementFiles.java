package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.rewrite.projection.PruneColumns;
import dev.dovetail.exec.format.FileTable;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.task.Workers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The files that one statement names in FROM. Binding needs only their schemas. Before a query is
 * optimized, the columns that it reads are loaded as tables, which last as long as the statement.
 */
final class StatementFiles implements AutoCloseable {
  private final Storage storage;
  private final Workers workers;
  private final Map<Reference, FileTable> opened = new HashMap<>();
  private final List<StoredTable> loaded = new ArrayList<>();

  private record Reference(String path, Map<String, String> options) {}

  /**
   * Some columns of a file: {@code table}'s column {@code i} is the file's {@code ordinals.get(i)}.
   */
  private record Loaded(StoredTable table, List<Integer> ordinals) {}

  StatementFiles(Storage storage, Workers workers) {
    this.storage = storage;
    this.workers = workers;
  }

  Table open(String path, Map<String, String> options) {
    return opened.computeIfAbsent(
        new Reference(path, options), reference -> new FileTable(path, options, storage, workers));
  }

  /** The query with each scan of a file reading a stored table instead. */
  Query load(Query query) {
    if (opened.isEmpty()) {
      return query;
    }
    Plan pruned = PruneColumns.keeping(query.columns(), query.plan());
    Map<FileTable, Set<Integer>> needed = new LinkedHashMap<>();
    collectColumns(pruned, needed);
    Map<Table, Loaded> tables = new HashMap<>();
    needed.forEach((file, columns) -> {
      List<Integer> ordinals = List.copyOf(columns);
      loaded.add(file.load(ordinals, workers));
      tables.put(file, new Loaded(loaded.getLast(), ordinals));
    });
    return query.withPlan(redirect(pruned, tables));
  }

  private static void collectColumns(Plan plan, Map<FileTable, Set<Integer>> needed) {
    if (plan instanceof Scan scan && scan.table() instanceof FileTable file) {
      needed.computeIfAbsent(file, key -> new TreeSet<>()).addAll(scan.ordinals());
    }
    plan.inputs().forEach(input -> collectColumns(input, needed));
  }

  private static Plan redirect(Plan plan, Map<Table, Loaded> tables) {
    if (plan instanceof Scan scan
        && tables.get(scan.table()) instanceof Loaded(StoredTable table, List<Integer> ordinals)) {
      return new Scan(
          table,
          scan.alias(),
          scan.output(),
          scan.ordinals().stream().map(ordinals::indexOf).toList());
    }
    return plan.mapInputs(input -> redirect(input, tables));
  }

  @Override
  public void close() {
    loaded.forEach(StoredTable::close);
    loaded.clear();
  }
}
