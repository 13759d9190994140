package dev.dovetail.core.expr;

import dev.dovetail.core.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a plan node, and the expression that reads it. The id is its identity, unique within
 * a statement; the qualifier (a table's alias, or empty) and the name are for display.
 */
public record Column(int id, String qualifier, String name, SqlType type) implements Expr {
  @Override
  public List<Expr> children() {
    return List.of();
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return this;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Column column && id == column.id;
  }

  @Override
  public int hashCode() {
    return id;
  }

  @Override
  public String toString() {
    return name + "#" + id;
  }
}
