package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.Sequence;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.plan.Query;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.sql.bind.BoundStatement;
import dev.dovetail.sql.bind.BoundStatement.IfExists;
import dev.dovetail.sql.datasets.Dataset;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * The statements that create something; their scope holds the write lock. A statement may stage
 * several catalogs, and only the last is committed, so one that fails has changed nothing.
 */
final class TableWrites {
  private final StatementScope scope;
  private final Storage storage;
  private final RowWrites rows;

  TableWrites(StatementScope scope) {
    this.scope = scope;
    this.storage = scope.engine().storage();
    this.rows = new RowWrites(scope);
  }

  long create(BoundStatement.CreateTable create) {
    Query contents = create.contents();
    return create(
        create.schema(),
        create.ifExists(),
        create.sequences(),
        builder -> {
          if (contents != null) {
            rows.append(contents, builder);
          }
        });
  }

  /** Creates a table from the batches that {@code contents} hands over. */
  long create(TableSchema schema, Consumer<Consumer<Batch>> contents) {
    return create(
        schema,
        IfExists.FAIL,
        List.of(),
        builder ->
            contents.accept(batch -> {
              scope.cancellation().check();
              builder.append(batch);
            }));
  }

  private long create(
      TableSchema schema,
      IfExists ifExists,
      List<Sequence> sequences,
      Consumer<TableBuilder> fill) {
    if (!mayCreate(schema.name(), false, ifExists)) {
      return 0;
    }
    try (TableBuilder builder = storage.newTable(schema, scope.workers())) {
      fill.accept(builder);
      StoredTable replaced = catalog().table(schema.name());
      List<String> orphans = replaced == null ? List.of() : replaced.schema().ownedSequences();
      long count = add(List.of(builder.finish()));
      new Redefinitions(scope).replaceSequences(orphans, sequences);
      return count;
    }
  }

  void createView(BoundStatement.CreateView create) {
    if (mayCreate(create.view().name(), true, create.ifExists())) {
      scope.stage(catalog().with(List.of(), List.of(create.view())));
    }
  }

  void defineSequence(BoundStatement.DefineSequence define) {
    if (catalog().sequence(define.sequence().name()) != null
        && define.ifExists() != IfExists.REPLACE) {
      if (define.ifExists() == IfExists.FAIL) {
        throw sequenceExists(define.sequence().name());
      }
      return;
    }
    scope.stage(catalog().withSequences(List.of(define.sequence()), List.of()));
    if (define.owner() != null) {
      new Redefinitions(scope).alter(define.owner());
    }
  }

  static SqlException sequenceExists(String name) {
    return new SqlException(
        ErrorCode.DUPLICATE_NAME, "a sequence named \"" + name + "\" already exists");
  }

  long load(Dataset dataset, double scale) {
    dataset.schemas().forEach(schema -> checkFree(schema.name()));
    // Untrusted SQL could fill the disk with one dataset for each scale factor.
    Path cache = scope.session().fileAccess().isRestricted() ? null : Dataset.cacheFolder();
    return add(dataset.load(scale, cache, storage, scope.workers(), scope.session().progress()));
  }

  /** Hands new tables over to the catalog, and returns their rows. */
  private long add(List<StoredTable> tables) {
    try {
      scope.stage(catalog().with(tables, List.of()));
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

  static String kind(boolean view) {
    return view ? "view" : "table";
  }

  private Catalog catalog() {
    return scope.catalog().snapshot();
  }
}
