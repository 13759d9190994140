package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.sql.bind.BindCatalog.View;
import dev.dovetail.sql.parse.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The CREATE statements of tables and views. */
public final class Definitions {
  private Definitions() {}

  public static String of(TableSchema schema) {
    List<String> lines = new ArrayList<>();
    for (TableSchema.Field field : schema.fields()) {
      lines.add(
          Syntax.quote(field.name()) + " " + field.type() + (field.notNull() ? " NOT NULL" : ""));
    }
    if (!schema.primaryKey().isEmpty()) {
      lines.add(
          "PRIMARY KEY "
              + list(
                  schema.primaryKey().stream()
                      .map(ordinal -> schema.fields().get(ordinal).name())
                      .toList()));
    }
    return "CREATE TABLE "
        + Syntax.quote(schema.name())
        + " (\n  "
        + String.join(",\n  ", lines)
        + "\n);";
  }

  public static String of(View view) {
    String columns = view.columnNames().isEmpty() ? "" : " " + list(view.columnNames());
    return "CREATE VIEW " + Syntax.quote(view.name()) + columns + " AS " + view.sql() + ";";
  }

  private static String list(List<String> names) {
    return names.stream().map(Syntax::quote).collect(Collectors.joining(", ", "(", ")"));
  }
}
