package dev.dovetail.core.expr;

import dev.dovetail.core.type.SqlType;

/** Hands out the ids of one statement's columns and shared subplans. */
public final class IdAllocator {
  private int next;

  public int nextId() {
    return next++;
  }

  public Column newColumn(String qualifier, String name, SqlType type) {
    return new Column(nextId(), qualifier, name, type);
  }

  public Column newColumn(String name, SqlType type) {
    return newColumn("", name, type);
  }

  /** A different column that looks like the given one. */
  public Column copyOf(Column column) {
    return newColumn(column.qualifier(), column.name(), column.type());
  }
}
