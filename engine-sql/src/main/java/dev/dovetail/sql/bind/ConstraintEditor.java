package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.catalog.Constraint.Key.Kind;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.sql.parse.ast.Alteration;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The constraints of a table that is being defined. They follow its columns through each change.
 */
final class ConstraintEditor {
  private final Environment environment;
  private final List<Constraint> constraints;
  private final List<String> unverified = new ArrayList<>();

  ConstraintEditor(List<Constraint> earlier, Environment environment) {
    this.environment = environment;
    this.constraints = new ArrayList<>(earlier);
  }

  List<Constraint> all() {
    return constraints;
  }

  /** The constraints that the rows already in the table have yet to meet. */
  List<Constraint> unverified() {
    return constraints.stream().filter(each -> unverified.contains(each.name())).toList();
  }

  /** Has the rows checked against all constraints again, as when their values change. */
  void verifyAll() {
    constraints.forEach(each -> unverified.add(each.name()));
  }

  void addKey(Alteration.AddKey key, TableSchema schema) {
    List<Integer> columns = Schemas.ordinals(schema, key.columns(), environment);
    if (key.kind() == Kind.PRIMARY && !schema.primaryKey().isEmpty()) {
      throw environment.error(ErrorCode.SYNTAX, "a table can have only one PRIMARY KEY", key.at());
    }
    String name =
        key.kind() == Kind.PRIMARY
            ? name(key.name(), schema, List.of(), "pkey")
            : name(
                key.name(),
                schema,
                schema.namesOf(columns),
                key.kind() == Kind.UNIQUE ? "key" : "idx");
    constraints.add(new Constraint.Key(name, columns, key.kind()));
  }

  void addUniqueIndex(StatementNode.CreateIndex index, TableSchema schema) {
    List<Identifier> columns = new ArrayList<>();
    for (Alteration.Written key : index.keys()) {
      StoredExpressions.mentions(key.node(), schema, environment);
      if (key.node() instanceof ExprNode.Name name) {
        columns.add(new Identifier(name.name(), name.at()));
      }
    }
    Alteration.Written where = index.where();
    if (where == null && columns.size() == index.keys().size()) {
      addKey(new Alteration.AddKey(index.name(), Kind.INDEX, columns, index.table().at()), schema);
      return;
    }
    if (where != null) {
      StoredExpressions.mentions(where.node(), schema, environment);
    }
    String name = name(index.name(), schema, List.of(), "idx");
    constraints.add(
        new Constraint.ComputedKey(
            name,
            index.keys().stream().map(Alteration.Written::sql).toList(),
            where == null ? null : where.sql()));
    unverified.add(name);
  }

  void addCheck(Alteration.AddCheck written, TableSchema schema) {
    List<String> read =
        isExport()
            ? List.of()
            : StoredExpressions.mentions(written.condition().node(), schema, environment).stream()
                .map(name -> schema.fields().get(schema.ordinalOf(name.name())).name())
                .distinct()
                .toList();
    Constraint.Check check =
        new Constraint.Check(
            name(written.name(), schema, read.size() == 1 ? read : List.of(), "check"),
            written.condition().sql());
    if (!isExport()) {
      StoredExpressions.checks(schema, List.of(check), environment.context());
    }
    constraints.add(check);
    if (written.validate()) {
      unverified.add(check.name());
    }
  }

  /** In CREATE TABLE the target may come later, as SQLite allows. */
  void addForeignKey(Alteration.AddForeignKey key, TableSchema schema, boolean targetMustExist) {
    List<Integer> columns = Schemas.ordinals(schema, key.columns(), environment);
    List<String> targetColumns = key.targetColumns().stream().map(Identifier::text).toList();
    Identifier target = key.target();
    if (!targetColumns.isEmpty() && targetColumns.size() != columns.size()) {
      throw environment.error(
          ErrorCode.INVALID_REFERENCE,
          "the FOREIGN KEY has %d columns, but refers to %d"
              .formatted(columns.size(), targetColumns.size()),
          target.at());
    }
    BindCatalog catalog = environment.context().catalog();
    boolean isSelf = target.matches(schema.name());
    if (catalog.origin() == BindCatalog.Origin.USER
        && (isSelf || targetMustExist || catalog.table(target.text()) != null)) {
      Schemas.ordinals(
          isSelf ? schema : Schemas.table(target, environment).schema(),
          key.targetColumns(),
          environment);
    }
    constraints.add(
        new Constraint.ForeignKey(
            name(key.name(), schema, schema.namesOf(columns), "fkey"),
            columns,
            target.text(),
            targetColumns,
            key.options()));
  }

  private boolean isExport() {
    return environment.context().catalog().origin() == BindCatalog.Origin.EXPORT;
  }

  boolean has(String name) {
    return constraints.stream().anyMatch(each -> each.name().equalsIgnoreCase(name));
  }

  /**
   * The name as written, or else one made as PostgreSQL makes them, such as {@code
   * track_price_check}.
   */
  private String name(
      @Nullable Identifier written, TableSchema schema, List<String> columns, String suffix) {
    if (written == null) {
      return Schemas.freeName(
          schema.name()
              + columns.stream().map(column -> "_" + column).collect(Collectors.joining())
              + "_"
              + suffix,
          this::has);
    }
    return free(written);
  }

  private String free(Identifier name) {
    if (has(name.text())) {
      throw environment.error(
          ErrorCode.DUPLICATE_NAME,
          "the table already has a constraint or an index named \"" + name.text() + "\"",
          name.at());
    }
    return name.text();
  }

  void drop(Identifier name) {
    constraints.remove(indexOf(name));
  }

  void rename(Identifier old, Identifier newName) {
    String name = free(newName);
    int index = indexOf(old);
    unverified.replaceAll(each -> old.matches(each) ? name : each);
    constraints.set(
        index,
        switch (constraints.get(index)) {
          case Constraint.Key key -> new Constraint.Key(name, key.columns(), key.kind());
          case Constraint.ComputedKey key ->
              new Constraint.ComputedKey(name, key.expressions(), key.where());
          case Constraint.Check check -> new Constraint.Check(name, check.condition());
          case Constraint.ForeignKey key ->
              new Constraint.ForeignKey(
                  name, key.columns(), key.target(), key.targetColumns(), key.options());
        });
  }

  private int indexOf(Identifier name) {
    List<String> names = constraints.stream().map(Constraint::name).toList();
    return IntStream.range(0, names.size())
        .filter(i -> name.matches(names.get(i)))
        .findFirst()
        .orElseThrow(() ->
            environment.error(
                ErrorCode.UNKNOWN_OBJECT,
                "there is no constraint \""
                    + name.text()
                    + "\""
                    + Suggestions.didYouMean(name.text(), names),
                name.at()));
  }

  /** Drops the constraints that involve the column, and closes the gap in the others' ordinals. */
  void dropColumn(TableSchema schema, int ordinal) {
    String column = schema.fields().get(ordinal).name();
    Predicate<String> reads =
        sql -> StoredExpressions.reads(sql, schema, column, environment.context());
    constraints.removeIf(constraint ->
        switch (constraint) {
          case Constraint.Key key -> key.columns().contains(ordinal);
          case Constraint.ForeignKey key -> key.columns().contains(ordinal);
          case Constraint.Check check -> reads.test(check.condition());
          case Constraint.ComputedKey key ->
              Stream.concat(key.expressions().stream(), Stream.ofNullable(key.where()))
                  .anyMatch(reads);
        });
    translate(
        columns -> columns.stream().map(each -> each > ordinal ? each - 1 : each).toList(),
        sql -> sql);
  }

  void renameColumn(TableSchema schema, String column, String newName) {
    translate(
        columns -> columns,
        sql -> StoredExpressions.renamed(sql, schema, column, newName, environment.context()));
  }

  private void translate(UnaryOperator<List<Integer>> ordinals, UnaryOperator<String> sql) {
    constraints.replaceAll(constraint ->
        switch (constraint) {
          case Constraint.Key key ->
              new Constraint.Key(key.name(), ordinals.apply(key.columns()), key.kind());
          case Constraint.ComputedKey key ->
              new Constraint.ComputedKey(
                  key.name(),
                  key.expressions().stream().map(sql).toList(),
                  key.where() == null ? null : sql.apply(key.where()));
          case Constraint.Check check ->
              new Constraint.Check(check.name(), sql.apply(check.condition()));
          case Constraint.ForeignKey key ->
              new Constraint.ForeignKey(
                  key.name(),
                  ordinals.apply(key.columns()),
                  key.target(),
                  key.targetColumns(),
                  key.options());
        });
  }
}
