package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.core.plan.Query;
import dev.dovetail.exec.file.FileImport;
import dev.dovetail.exec.storage.Progress;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import dev.dovetail.sql.bind.BoundStatement;
import dev.dovetail.sql.bind.BoundStatement.IfExists;
import dev.dovetail.sql.datasets.Dataset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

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
        into -> {
          if (contents != null) {
            forEachBatch(contents, into::accept);
          }
        });
  }

  long create(TableSchema schema, IfExists ifExists, Consumer<Consumer<Batch>> contents) {
    if (!mayCreate(schema.name(), false, ifExists)) {
      return 0;
    }
    try (TableBuilder builder = storage.newTable(schema, scope.workers())) {
      contents.accept(batch -> {
        scope.cancellation().check();
        builder.append(batch);
      });
      return publish(List.of(builder.finish()));
    }
  }

  void createView(BoundStatement.CreateView create) {
    if (mayCreate(create.view().name(), true, create.ifExists())) {
      scope.publish(catalog().withView(create.view()));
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
    try (TableBuilder builder = storage.append((StoredTable) table, scope.workers())) {
      for (int i = 0; i < count; i++) {
        added[i] = forEachBatch(queries.apply(i), builder::append);
      }
      publish(List.of(builder.finish()));
    }
    return added;
  }

  long copyFrom(BoundStatement.CopyFrom copy) {
    try (TableBuilder builder = storage.append((StoredTable) copy.table(), scope.workers())) {
      long rows =
          FileImport.copy(copy.path(), copy.options(), builder, copy.columns(), scope.workers());
      publish(List.of(builder.finish()));
      return rows;
    }
  }

  /** UPDATE and DELETE: builds the table anew from rows whose last column flags those affected. */
  long rewrite(Table table, Query flaggedRows, boolean dropFlagged) {
    int width = table.schema().fields().size();
    long affected = 0;
    try (TableBuilder builder = storage.newTable(table.schema(), scope.workers())) {
      RunningQuery query = scope.plan(flaggedRows, false);
      for (Rows rows = query.next(); rows != null; rows = query.next()) {
        long[] flags = rows.column(width).values();
        int[] unflagged =
            IntStream.range(0, rows.rowCount()).filter(row -> flags[row] == 0).toArray();
        affected += rows.rowCount() - unflagged.length;
        Rows values = new Rows(rows.columns().subList(0, width), rows.rowCount());
        builder.append(dropFlagged ? select(values, unflagged) : values);
      }
      if (affected > 0) {
        publish(List.of(builder.finish()));
      }
    }
    return affected;
  }

  long load(Dataset dataset, double scale) {
    dataset.schemas().forEach(schema -> mayCreate(schema.name(), false, IfExists.FAIL));
    Progress progress =
        (task, done, total) -> {
          scope.engine().listener().dataLoaded(storage.allocator().getAllocatedMemory());
          scope.session().progress().update(task, done, total);
        };
    return publish(dataset.load(scale, storage, scope.workers(), progress));
  }

  private static Rows select(Rows rows, int[] selected) {
    List<Vector> columns = new ArrayList<>();
    for (Vector column : rows.columns()) {
      columns.add(new Vector());
      columns.getLast().gather(column, selected, selected.length);
    }
    return new Rows(columns, selected.length);
  }

  private long forEachBatch(Query query, Consumer<Rows> action) {
    RunningQuery running = scope.plan(query, false);
    long count = 0;
    for (Rows rows = running.next(); rows != null; rows = running.next()) {
      action.accept(rows);
      count += rows.rowCount();
    }
    return count;
  }

  /** Hands new tables over to the catalog, and returns their rows. */
  private long publish(List<StoredTable> tables) {
    try {
      scope.cancellation().check();
      scope.publish(catalog().withTables(tables));
      scope.engine().listener().dataLoaded(storage.allocator().getAllocatedMemory());
      return tables.stream().mapToLong(StoredTable::rowCount).sum();
    } finally {
      tables.forEach(StoredTable::close);
    }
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

  private Catalog catalog() {
    return scope.catalog().snapshot();
  }
}
