package dev.dovetail.core.expr;

import dev.dovetail.core.type.SqlType;
import java.util.List;

/** The first operand that is not NULL. All have one type; later ones are evaluated on demand. */
public record Coalesce(List<Expr> children) implements Expr {
  public Coalesce {
    children = List.copyOf(children);
  }

  @Override
  public SqlType type() {
    return children.getFirst().type();
  }

  @Override
  public Expr withChildren(List<Expr> operands) {
    return new Coalesce(operands);
  }
}
