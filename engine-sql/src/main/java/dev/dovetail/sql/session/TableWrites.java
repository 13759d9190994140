package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.core.plan.Query;
import dev.dovetail.exec.file.FileImport;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.operator.write.ChangeSink;
import dev.dovetail.exec.operator.write.TableSink;
import dev.dovetail.exec.storage.RowChanges;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.sql.bind.BindCatalog;
import dev.dovetail.sql.bind.BoundStatement;
import dev.dovetail.sql.bind.BoundStatement.IfExists;
import dev.dovetail.sql.datasets.Dataset;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * The statements that change the catalog; their scope holds the write lock. Each builds a new
 * version of a table aside and publishes it last, so one that fails has changed nothing.
 */
final class TableWrites {
  private final StatementScope scope;
  private final Storage storage;

  TableWrites(StatementScope scope) {
    this.scope = scope;
    this.storage = scope.engine().storage();
  }

  long create(BoundStatement.CreateTable create) {
    Query contents = create.contents();
    return create(
        create.schema(),
        create.ifExists(),
        builder -> {
          if (contents != null) {
            append(contents, builder);
          }
        });
  }

  /** Creates a table from the batches that {@code contents} hands over. */
  long create(TableSchema schema, Consumer<Consumer<Batch>> contents) {
    return create(
        schema,
        IfExists.FAIL,
        builder ->
            contents.accept(batch -> {
              scope.cancellation().check();
              builder.append(batch);
            }));
  }

  private long create(TableSchema schema, IfExists ifExists, Consumer<TableBuilder> fill) {
    if (!mayCreate(schema.name(), false, ifExists)) {
      return 0;
    }
    try (TableBuilder builder = storage.newTable(schema, scope.workers())) {
      fill.accept(builder);
      return publish(List.of(builder.finish()));
    }
  }

  void createView(BoundStatement.CreateView create) {
    if (mayCreate(create.view().name(), true, create.ifExists())) {
      scope.publish(catalog().with(List.of(), List.of(create.view())));
    }
  }

  void drop(BoundStatement.Drop drop) {
    for (String name : drop.names()) {
      boolean isView = catalog().view(name) != null;
      boolean exists = isView || catalog().table(name) != null;
      if (exists && isView != drop.views()) {
        throw new SqlException(
            ErrorCode.TYPE_MISMATCH, "\"%s\" is a %s; use DROP %<S".formatted(name, kind(isView)));
      }
      if (!exists && !drop.ifExists()) {
        throw new SqlException(
            ErrorCode.UNKNOWN_TABLE,
            "there is no %s \"%s\"%s"
                .formatted(
                    kind(drop.views()), name, Suggestions.didYouMean(name, catalog().names())));
      }
    }
    scope.publish(catalog().without(drop.names()));
  }

  /** Appends the rows of {@code count} queries, and returns how many each gave. */
  long[] insertEach(Table table, int count, IntFunction<Query> queries) {
    long[] added = new long[count];
    try (TableBuilder builder = storage.append(stored(table), scope.workers())) {
      for (int i = 0; i < count; i++) {
        added[i] = append(queries.apply(i), builder);
      }
      publish(List.of(builder.finish()));
    }
    return added;
  }

  long copyFrom(BoundStatement.CopyFrom copy) {
    scope.engine().tell(listener -> listener.fileRead(copy.path()));
    try (TableBuilder builder = storage.append(stored(copy.table()), scope.workers())) {
      long rows =
          FileImport.copy(
              scope.path(copy.path()),
              new FileOptions(copy.options(), scope::warn),
              builder,
              copy.columns(),
              scope.workers());
      publish(List.of(builder.finish()));
      return rows;
    }
  }

  /** UPDATE of the assigned columns, or DELETE if there are none. Returns the rows affected. */
  long change(Table table, List<Integer> assigned, Query affectedRows) {
    try (TableBuilder builder = storage.change(stored(table), scope.workers())) {
      RowChanges changes = builder.newChanges(assigned);
      scope.plan(affectedRows, false).runInto(new ChangeSink(changes));
      if (changes.rowCount() > 0) {
        builder.apply(changes, scope.settings().fastPaths());
        publish(List.of(builder.finish()));
      }
      return changes.rowCount();
    }
  }

  long load(Dataset dataset, double scale) {
    dataset.schemas().forEach(schema -> checkFree(schema.name()));
    // Untrusted SQL could fill the disk with one dataset for each scale factor.
    Path cache = scope.session().fileAccess().isRestricted() ? null : Dataset.cacheFolder();
    return publish(
        dataset.load(scale, cache, storage, scope.workers(), scope.session().progress()));
  }

  private long append(Query query, TableBuilder builder) {
    return scope.plan(query, false).runInto(new TableSink(builder)).rowCount();
  }

  /** Hands new tables over to the catalog, and returns their rows. */
  private long publish(List<StoredTable> tables) {
    return publish(tables, List.of());
  }

  long publish(List<StoredTable> tables, List<BindCatalog.View> views) {
    try {
      scope.cancellation().check();
      scope.publish(catalog().with(tables, views));
      return tables.stream().mapToLong(StoredTable::rowCount).sum();
    } finally {
      tables.forEach(StoredTable::close);
    }
  }

  void checkFree(String name) {
    mayCreate(name, false, IfExists.FAIL);
  }

  /** False if the name is taken and IF NOT EXISTS says to leave it. */
  private boolean mayCreate(String name, boolean view, IfExists ifExists) {
    boolean isView = catalog().view(name) != null;
    if (!isView && catalog().table(name) == null) {
      return true;
    }
    if (ifExists == IfExists.FAIL || (ifExists == IfExists.REPLACE && isView != view)) {
      throw new SqlException(
          ErrorCode.DUPLICATE_NAME,
          "a %s named \"%s\" already exists".formatted(kind(isView), name));
    }
    return ifExists == IfExists.REPLACE;
  }

  private static String kind(boolean view) {
    return view ? "view" : "table";
  }

  /** The version that the statement was bound to, which the write lock keeps current. */
  private StoredTable stored(Table table) {
    return Objects.requireNonNull(catalog().table(table.schema().name()));
  }

  private Catalog catalog() {
    return scope.catalog().snapshot();
  }
}
