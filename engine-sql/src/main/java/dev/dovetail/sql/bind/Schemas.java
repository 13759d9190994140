package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.error.Suggestions;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.plan.Query;
import dev.dovetail.sql.parse.ast.Identifier;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Builds and searches the schemas of tables. */
final class Schemas {
  private Schemas() {}

  /** The table that a statement changes. */
  static Table table(Identifier name, Environment environment) {
    BindCatalog catalog = environment.context().catalog();
    Table table = catalog.table(name.text());
    if (table != null) {
      return table;
    }
    throw catalog.view(name.text()) == null
        ? environment.unknownTable(name.text(), name.at())
        : environment.error(
            ErrorCode.UNSUPPORTED,
            "\"" + name.text() + "\" is a view, and this needs a table",
            name.at());
  }

  static int ordinal(TableSchema schema, Identifier name, Environment environment) {
    return ordinals(schema, List.of(name), environment).getFirst();
  }

  /** The name, or if it is taken, the name with the lowest number that makes it free. */
  static String freeName(String wanted, Predicate<String> isTaken) {
    String name = wanted;
    for (int number = 1; isTaken.test(name); number++) {
      name = wanted + number;
    }
    return name;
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

  static SqlException namedTwice(Identifier name, Environment environment) {
    return environment.error(
        ErrorCode.DUPLICATE_NAME, "the column \"" + name.text() + "\" is named twice", name.at());
  }
}
