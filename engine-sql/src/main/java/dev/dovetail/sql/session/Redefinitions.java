package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.ColumnDefault;
import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.catalog.Sequence;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.sql.bind.BindCatalog.View;
import dev.dovetail.sql.bind.BoundStatement;
import dev.dovetail.sql.parse.ast.StatementNode;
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
 * ALTER and DROP, with what they mean for the views, sequences and foreign keys that depend on a
 * table.
 */
final class Redefinitions {
  private final StatementScope scope;
  private final RowWrites rows;

  Redefinitions(StatementScope scope) {
    this.scope = scope;
    this.rows = new RowWrites(scope);
  }

  void alter(BoundStatement.AlterTable alter) {
    TableSchema old = alter.table().schema();
    TableSchema schema = alter.schema();
    boolean renamed = !Catalog.key(old.name()).equals(Catalog.key(schema.name()));
    if (renamed) {
      new TableWrites(scope).checkFree(schema.name());
    }
    boolean mayBreakViews = renamed || !columnsOf(old).equals(columnsOf(schema));
    List<View> working = mayBreakViews ? workingViews() : List.of();
    scope.stage(catalog().withSequences(alter.sequences(), List.of()));
    TableSchema unverified = new TableSchema(schema.name(), schema.fields(), alter.unverified());
    Consumer<Batch> check = scope.checker(schema, unverified.constraints(Constraint.Check.class));
    if (alter.rewritten() != null) {
      try (TableBuilder builder = scope.engine().storage().newTable(schema, scope.workers())) {
        rows.append(alter.rewritten(), builder);
        rows.stage(builder.finish(check));
      }
    } else {
      rows.stage(
          rows.stored(alter.table()).redefine(schema, alter.sources(), check, scope.workers()));
    }
    unverified.constraints(Constraint.ComputedKey.class).forEach(key -> rows.verify(key, schema));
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
  void replaceSequences(List<String> orphans, List<Sequence> added) {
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
        ? field.withDefault(new ColumnDefault(old.sql(), null, old.identity()))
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
            ErrorCode.TYPE_MISMATCH,
            "\"%s\" is a %s; use DROP %<S".formatted(name, TableWrites.kind(isView)));
      }
      if (!exists && !drop.ifExists()) {
        throw new SqlException(
            ErrorCode.UNKNOWN_TABLE,
            "there is no %s \"%s\"%s"
                .formatted(
                    TableWrites.kind(views),
                    name,
                    Suggestions.didYouMean(name, catalog().names())));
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

  private Catalog catalog() {
    return scope.catalog().snapshot();
  }
}
