package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.ColumnDefault;
import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.catalog.Sequence;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.core.plan.Query;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.sql.bind.BindCatalog.View;
import dev.dovetail.sql.bind.BoundStatement;
import dev.dovetail.sql.bind.BoundStatement.IfExists;
import dev.dovetail.sql.datasets.Dataset;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * CREATE, ALTER and DROP; their scope holds the write lock. A statement may stage several catalogs,
 * and only the last is committed, so one that fails has changed nothing.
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
      replaceSequences(orphans, sequences);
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
      alter(define.owner());
    }
  }

  static SqlException sequenceExists(String name) {
    return new SqlException(
        ErrorCode.DUPLICATE_NAME, "a sequence named \"" + name + "\" already exists");
  }

  void alter(BoundStatement.AlterTable alter) {
    TableSchema old = alter.table().schema();
    TableSchema schema = alter.schema();
    boolean renamed = !Catalog.key(old.name()).equals(Catalog.key(schema.name()));
    if (renamed) {
      checkFree(schema.name());
    }
    boolean mayBreakViews = renamed || !columnsOf(old).equals(columnsOf(schema));
    List<View> working = mayBreakViews ? workingViews() : List.of();
    scope.stage(catalog().withSequences(alter.sequences(), List.of()));
    if (alter.rewritten() != null) {
      try (TableBuilder builder = storage.newTable(schema, scope.workers())) {
        rows.append(alter.rewritten(), builder);
        rows.finish(builder);
      }
    } else {
      TableSchema unverified = new TableSchema(schema.name(), schema.fields(), alter.unverified());
      Consumer<Batch> check = scope.checker(schema, unverified.constraints(Constraint.Check.class));
      rows.stage(
          rows.stored(alter.table()).redefine(schema, alter.sources(), check, scope.workers()));
      unverified.constraints(Constraint.ComputedKey.class).forEach(key -> rows.verify(key, schema));
    }
    if (renamed) {
      scope.stage(catalog().without(List.of(old.name())));
    }
    replaceSequences(
        old.ownedSequences().stream()
            .filter(name -> !schema.ownedSequences().contains(name))
            .toList(),
        List.of());
    editConstraints(constraint ->
        constraint instanceof Constraint.ForeignKey key && key.target().equalsIgnoreCase(old.name())
            ? Stream.of(
                new Constraint.ForeignKey(
                    key.name(),
                    key.columns(),
                    schema.name(),
                    key.targetColumns().stream()
                        .map(column -> alter.renamedColumns().getOrDefault(column, column))
                        .toList(),
                    key.options()))
            : Stream.of(constraint));
    dropBrokenViews(working, alter.cascade());
  }

  private static List<String> columnsOf(TableSchema schema) {
    return schema.fields().stream().map(field -> field.name() + " " + field.type()).toList();
  }

  /** Replaces each constraint of each table by what the edit gives for it. */
  private void editConstraints(Function<Constraint, Stream<Constraint>> edit) {
    for (StoredTable table : catalog().tables()) {
      TableSchema old = table.schema();
      redefine(
          table,
          new TableSchema(
              old.name(), old.fields(), old.constraints().stream().flatMap(edit).toList()));
    }
  }

  /** Gives a table a schema that has the same columns, and asks nothing new of its rows. */
  private void redefine(StoredTable table, TableSchema schema) {
    if (!schema.equals(table.schema())) {
      rows.stage(
          table.redefine(
              schema,
              IntStream.range(0, schema.fields().size()).boxed().toList(),
              _ -> {},
              scope.workers()));
    }
  }

  /** A view is only text, so the way to learn what it depends on is to bind it before and after. */
  private List<View> workingViews() {
    return catalog().views().stream().filter(view -> scope.describe(view) != null).toList();
  }

  private void dropBrokenViews(List<View> workedBefore, boolean cascade) {
    List<String> broken =
        workedBefore.stream().filter(view -> scope.describe(view) == null).map(View::name).toList();
    if (!broken.isEmpty() && !cascade) {
      throw new SqlException(
          ErrorCode.DEPENDENT_OBJECTS,
          "the view \""
              + broken.getFirst()
              + "\" would stop working; drop it first, and create it again afterwards");
    }
    scope.stage(catalog().without(broken));
  }

  /** A sequence outlives its column if another column's default still takes numbers from it. */
  private void replaceSequences(List<String> orphans, List<Sequence> added) {
    scope.stage(
        catalog()
            .withSequences(added, orphans.stream().filter(name -> userOf(name) == null).toList()));
  }

  /** The table whose column owns the sequence or names it in its default, if any. */
  private @Nullable String userOf(String sequence) {
    Predicate<String> names =
        Pattern.compile(
                "nextval\\s*\\(\\s*'(\\w+\\.)?\"?" + Pattern.quote(sequence) + "\"?'",
                Pattern.CASE_INSENSITIVE)
            .asPredicate();
    return catalog().tables().stream()
        .map(StoredTable::schema)
        .filter(schema ->
            schema.fields().stream()
                .map(TableSchema.Field::byDefault)
                .anyMatch(each ->
                    sequence.equalsIgnoreCase(each.ownedSequence())
                        || (each.sql() != null && names.test(each.sql()))))
        .map(TableSchema::name)
        .findFirst()
        .orElse(null);
  }

  void drop(StatementNode.Drop drop) {
    switch (drop.kind()) {
      case TABLE, VIEW -> dropRelations(drop);
      case SEQUENCE -> drop.names().forEach(name -> dropSequence(name, drop.ifExists()));
      case INDEX ->
          editConstraints(constraint ->
              Definitions.isIndex(constraint)
                      && drop.names().stream().anyMatch(constraint.name()::equalsIgnoreCase)
                  ? Stream.of()
                  : Stream.of(constraint));
    }
  }

  private void dropSequence(String name, boolean ifExists) {
    if (catalog().sequence(name) == null && !ifExists) {
      throw new SqlException(ErrorCode.UNKNOWN_TABLE, "there is no sequence \"" + name + "\"");
    }
    // A column may give up its sequence once its default is gone, as pg_dump --clean has it.
    for (StoredTable table : catalog().tables()) {
      TableSchema old = table.schema();
      redefine(
          table,
          new TableSchema(
              old.name(),
              old.fields().stream().map(field -> disown(field, name)).toList(),
              old.constraints()));
    }
    String user = userOf(name);
    if (user != null) {
      throw new SqlException(
          ErrorCode.DEPENDENT_OBJECTS,
          "the table \"%s\" takes numbers from the sequence \"%s\"; drop that default first"
              .formatted(user, name));
    }
    scope.stage(catalog().withSequences(List.of(), List.of(name)));
  }

  private static TableSchema.Field disown(TableSchema.Field field, String sequence) {
    ColumnDefault old = field.byDefault();
    return old.identity() == ColumnDefault.Identity.NONE
            && sequence.equalsIgnoreCase(old.ownedSequence())
        ? new TableSchema.Field(
            field.name(),
            field.type(),
            field.notNull(),
            new ColumnDefault(old.sql(), null, old.identity()))
        : field;
  }

  private void dropRelations(StatementNode.Drop drop) {
    boolean views = drop.kind() == StatementNode.Drop.Kind.VIEW;
    List<String> orphans = new ArrayList<>();
    for (String name : drop.names()) {
      boolean isView = catalog().view(name) != null;
      StoredTable table = catalog().table(name);
      boolean exists = isView || table != null;
      if (exists && isView != views) {
        throw new SqlException(
            ErrorCode.TYPE_MISMATCH, "\"%s\" is a %s; use DROP %<S".formatted(name, kind(isView)));
      }
      if (!exists && !drop.ifExists()) {
        throw new SqlException(
            ErrorCode.UNKNOWN_TABLE,
            "there is no %s \"%s\"%s"
                .formatted(kind(views), name, Suggestions.didYouMean(name, catalog().names())));
      }
      orphans.addAll(table == null ? List.of() : table.schema().ownedSequences());
    }
    List<View> working = drop.cascade() ? workingViews() : List.of();
    scope.stage(catalog().without(drop.names()));
    replaceSequences(orphans, List.of());
    if (drop.cascade()) {
      dropBrokenViews(working, true);
      editConstraints(constraint ->
          constraint instanceof Constraint.ForeignKey key
                  && drop.names().stream().anyMatch(key.target()::equalsIgnoreCase)
              ? Stream.of()
              : Stream.of(constraint));
    }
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

  private static String kind(boolean view) {
    return view ? "view" : "table";
  }

  private Catalog catalog() {
    return scope.catalog().snapshot();
  }
}
