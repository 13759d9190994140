package dev.dovetail.core.expr;

import dev.dovetail.core.type.SqlType;
import java.util.List;

/** Three-valued NOT. */
public record Not(Expr operand) implements Expr {
  @Override
  public SqlType type() {
    return SqlType.BOOLEAN;
  }

  @Override
  public List<Expr> children() {
    return List.of(operand);
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return new Not(children.getFirst());
  }
}
