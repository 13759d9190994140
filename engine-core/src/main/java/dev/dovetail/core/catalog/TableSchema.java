package dev.dovetail.core.catalog;

import dev.dovetail.core.type.SqlType;
import java.util.List;

/** A table's name, its columns, and the ordinals of its primary key (empty if it has none). */
public record TableSchema(String name, List<Field> fields, List<Integer> primaryKey) {
  /** A declared column. */
  public record Field(String name, SqlType type, boolean notNull) {}

  public TableSchema {
    fields = List.copyOf(fields);
    primaryKey = List.copyOf(primaryKey);
  }

  /** The ordinal of the named column, ignoring case, or -1. */
  public int ordinalOf(String columnName) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).name().equalsIgnoreCase(columnName)) {
        return i;
      }
    }
    return -1;
  }
}
