package dev.dovetail.sql.jdbc;

import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.sql.session.Catalog;
import java.sql.DatabaseMetaData;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows of the listings of keys and indexes, in JDBC's order. A null name matches every table.
 */
final class KeyListings {
  private static final Map<String, Integer> RULES =
      Map.of(
          "CASCADE", DatabaseMetaData.importedKeyCascade,
          "RESTRICT", DatabaseMetaData.importedKeyRestrict,
          "SET NULL", DatabaseMetaData.importedKeySetNull,
          "SET DEFAULT", DatabaseMetaData.importedKeySetDefault);

  private KeyListings() {}

  static List<Map<String, Object>> primaryKey(Catalog catalog, @Nullable Object name) {
    return indexes(catalog, name).stream()
        .filter(row -> row.containsKey("PK_NAME"))
        .sorted(by("COLUMN_NAME"))
        .toList();
  }

  /** Only unique indexes exist, and each key counts as one. */
  static List<Map<String, Object>> indexes(Catalog catalog, @Nullable Object name) {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (TableSchema table : tables(catalog, name)) {
      for (Constraint index : table.constraints()) {
        List<String> parts =
            switch (index) {
              case Constraint.Key key -> table.namesOf(key.columns());
              case Constraint.ComputedKey key -> key.expressions();
              case Constraint.Check _, Constraint.ForeignKey _ -> List.of();
            };
        for (int i = 0; i < parts.size(); i++) {
          Map<String, Object> row = new HashMap<>();
          row.put("TABLE_NAME", table.name());
          row.put("INDEX_NAME", index.name());
          row.put("NON_UNIQUE", false);
          row.put("TYPE", DatabaseMetaData.tableIndexOther);
          row.put("COLUMN_NAME", parts.get(i));
          row.put("ORDINAL_POSITION", i + 1);
          if (index instanceof Constraint.ComputedKey key && key.where() != null) {
            row.put("FILTER_CONDITION", key.where());
          }
          if (index instanceof Constraint.Key key && key.kind() == Constraint.Key.Kind.PRIMARY) {
            row.put("PK_NAME", key.name());
            row.put("KEY_SEQ", i + 1);
          }
          rows.add(row);
        }
      }
    }
    rows.sort(by("INDEX_NAME"));
    return rows;
  }

  /**
   * The declared references of one table to another. Those to a table that is gone are left out.
   */
  static List<Map<String, Object>> references(
      Catalog catalog, @Nullable Object from, @Nullable Object to) {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (TableSchema target : tables(catalog, to)) {
      for (TableSchema source : tables(catalog, from)) {
        for (Constraint.ForeignKey key : source.constraints(Constraint.ForeignKey.class)) {
          if (key.target().equalsIgnoreCase(target.name())) {
            addReference(source, key, target, rows);
          }
        }
      }
    }
    return rows;
  }

  private static void addReference(
      TableSchema source,
      Constraint.ForeignKey key,
      TableSchema target,
      List<Map<String, Object>> rows) {
    List<Integer> targets =
        key.targetColumns().isEmpty()
            ? target.primaryKey()
            : key.targetColumns().stream().map(target::ordinalOf).toList();
    if (targets.size() != key.columns().size() || targets.contains(-1)) {
      return;
    }
    for (int i = 0; i < targets.size(); i++) {
      Map<String, Object> row = new HashMap<>();
      row.put("PKTABLE_NAME", target.name());
      row.put("PKCOLUMN_NAME", target.namesOf(targets).get(i));
      row.put("FKTABLE_NAME", source.name());
      row.put("FKCOLUMN_NAME", source.namesOf(key.columns()).get(i));
      row.put("KEY_SEQ", i + 1);
      row.put("UPDATE_RULE", rule(key, "ON UPDATE "));
      row.put("DELETE_RULE", rule(key, "ON DELETE "));
      row.put("FK_NAME", key.name());
      row.put("DEFERRABILITY", DatabaseMetaData.importedKeyNotDeferrable);
      target.constraints(Constraint.Key.class).stream()
          .filter(unique -> unique.columns().equals(targets))
          .findFirst()
          .ifPresent(unique -> row.put("PK_NAME", unique.name()));
      rows.add(row);
    }
  }

  private static int rule(Constraint.ForeignKey key, String event) {
    String options = key.options().toUpperCase(Locale.ROOT).replaceAll("\\s+", " ");
    return RULES.entrySet().stream()
        .filter(rule -> options.contains(event + rule.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(DatabaseMetaData.importedKeyNoAction);
  }

  private static List<TableSchema> tables(Catalog catalog, @Nullable Object name) {
    return catalog.tables().stream()
        .map(StoredTable::schema)
        .filter(table -> name == null || table.name().equalsIgnoreCase(name.toString()))
        .toList();
  }

  private static Comparator<Map<String, Object>> by(String column) {
    return Comparator.comparing(row -> String.valueOf(row.get(column)));
  }
}
