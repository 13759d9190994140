package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.plan.Query;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.StatementNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Builds and searches the schemas of tables. */
final class Schemas {
  private Schemas() {}

  /** The schema that CREATE TABLE declares. A primary key's columns are NOT NULL. */
  static TableSchema declared(StatementNode.CreateTable create, Environment environment) {
    List<TableSchema.Field> fields = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (StatementNode.ColumnDefinition column : create.columns()) {
      Identifier name = column.name();
      if (!names.add(name.lowerCase())) {
        throw namedTwice(name, environment);
      }
      boolean inKey = create.primaryKey().stream().anyMatch(key -> key.matches(name.text()));
      fields.add(new TableSchema.Field(name.text(), column.type(), column.notNull() || inKey));
    }
    String table = create.target().name().text();
    return new TableSchema(
        table,
        fields,
        create.primaryKey().isEmpty()
            ? List.of()
            : List.of(
                new Constraint.Key(
                    table + "_pkey",
                    ordinals(
                        new TableSchema(table, fields, List.of()),
                        create.primaryKey(),
                        environment),
                    Constraint.Key.Kind.PRIMARY)));
  }

  static TableSchema of(String name, Query query) {
    List<TableSchema.Field> fields = new ArrayList<>();
    for (Column column : query.columns()) {
      fields.add(new TableSchema.Field(query.names().get(fields.size()), column.type(), false));
    }
    return new TableSchema(name, fields, List.of());
  }

  /** Refuses a query that cannot define a table or a view, because two columns share a name. */
  static void checkNames(Query query, int at, Environment environment) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : query.names()) {
      if (!names.add(name)) {
        throw namedTwice(new Identifier(name, at), environment);
      }
    }
  }

  /** The ordinals of the named columns, none of which may repeat. */
  static List<Integer> ordinals(
      TableSchema schema, List<Identifier> names, Environment environment) {
    Set<Integer> ordinals = new LinkedHashSet<>();
    for (Identifier name : names) {
      int ordinal = schema.ordinalOf(name.text());
      if (ordinal < 0) {
        String hint =
            Suggestions.didYouMean(
                name.text(), schema.fields().stream().map(TableSchema.Field::name).toList());
        throw environment.error(
            ErrorCode.UNKNOWN_COLUMN,
            "there is no column \"" + name.text() + "\" in \"" + schema.name() + "\"" + hint,
            name.at());
      }
      if (!ordinals.add(ordinal)) {
        throw namedTwice(name, environment);
      }
    }
    return List.copyOf(ordinals);
  }

  private static SqlException namedTwice(Identifier name, Environment environment) {
    return environment.error(
        ErrorCode.DUPLICATE_NAME, "the column \"" + name.text() + "\" is named twice", name.at());
  }
}
