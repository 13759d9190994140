package dev.dovetail.core.expr;

import dev.dovetail.core.type.SqlType;
import java.util.List;

/** A call of a built-in or user function, whose arguments already have the types it takes. */
public record Call(ScalarFunction function, List<Expr> children, SqlType type) implements Expr {
  public Call {
    children = List.copyOf(children);
  }

  public Call withType(SqlType other) {
    return new Call(function, children, other);
  }

  @Override
  public Expr withChildren(List<Expr> arguments) {
    return new Call(function, arguments, type);
  }
}
