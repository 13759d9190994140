package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.rewrite.projection.PruneColumns;
import dev.dovetail.exec.file.FileImport;
import dev.dovetail.exec.file.UserPath;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.FileTable;
import dev.dovetail.exec.format.Guess;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.task.Workers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** The files that one statement names in FROM. Each is opened once, however often it is named. */
final class StatementFiles implements AutoCloseable {
  private final Storage storage;
  private final Workers workers;
  private final Function<String, UserPath> paths;
  private final Consumer<String> warnings;
  private final Map<Reference, FileTable> opened = new HashMap<>();

  private boolean mayGuess;
  private boolean onlyPeeks;

  private record Reference(String path, Map<String, String> options) {}

  StatementFiles(
      Storage storage,
      Workers workers,
      Function<String, UserPath> paths,
      Consumer<String> warnings) {
    this.paths = paths;
    this.warnings = warnings;
    this.storage = storage;
    this.workers = workers;
  }

  Table open(String path, Map<String, String> options) {
    return opened.computeIfAbsent(
        new Reference(path, options),
        _ ->
            FileImport.open(
                paths.apply(path),
                new FileOptions(options, warnings),
                mayGuess,
                storage.pool(),
                workers));
  }

  /** Lets large text files be opened with a {@link Guess}, since the statement can start again. */
  void allowGuesses() {
    mayGuess = true;
  }

  /** Whether a failure or a result may be due to a wrong guess. */
  boolean hasOpenGuess() {
    return !opened.values().stream().allMatch(file -> file.guesses().areConfirmed());
  }

  /** Whether a query's rows may be shown, once it has produced the first. */
  boolean allowsShowingRows() {
    return onlyPeeks || !hasOpenGuess();
  }

  /** Makes the statement start again if it has a guess that no scan has confirmed. */
  void requireCertainTypes() {
    mayGuess = false;
    if (hasOpenGuess()) {
      throw Guess.failed();
    }
  }

  Map<Table, Map<String, String>> options() {
    Map<Table, Map<String, String>> options = new HashMap<>();
    opened.forEach((reference, table) -> options.put(table, reference.options()));
    return options;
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
    Peek peek = opened.size() == 1 ? Peek.of(pruned) : null;
    onlyPeeks = peek != null;
    scansOfFiles(pruned)
        .forEach((file, scans) -> {
          List<Integer> ordinals =
              scans.stream().flatMap(scan -> scan.ordinals().stream()).distinct().toList();
          ordinals.forEach(file::checkReadable);
          file.guesses().relyOn(ordinals, peek == null ? Limit.ALL : peek.rowsRead());
        });
    return query.withPlan(pruned);
  }

  /** Tells each file how the optimized plan will scan it. */
  void prepareFor(Plan plan) {
    if (!opened.isEmpty()) {
      scansOfFiles(plan).forEach(FileTable::expect);
    }
  }

  private static Map<FileTable, List<Scan>> scansOfFiles(Plan plan) {
    Map<FileTable, List<Scan>> scans = new LinkedHashMap<>();
    collectScans(plan, scans);
    return scans;
  }

  private static void collectScans(Plan plan, Map<FileTable, List<Scan>> scans) {
    if (plan instanceof Scan scan && scan.table() instanceof FileTable file) {
      scans.computeIfAbsent(file, _ -> new ArrayList<>()).add(scan);
    }
    plan.inputs().forEach(input -> collectScans(input, scans));
  }

  @Override
  public void close() {
    opened.values().forEach(FileTable::close);
  }
}
