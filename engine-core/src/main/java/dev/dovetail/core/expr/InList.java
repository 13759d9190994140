package dev.dovetail.core.expr;

import dev.dovetail.core.type.SqlType;
import java.util.List;

/** {@code x IN (1, 2, NULL)}: three-valued membership in constants comparable with the operand. */
public record InList(Expr operand, List<Literal> values) implements Expr {
  public InList {
    values = List.copyOf(values);
  }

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
    return new InList(children.getFirst(), values);
  }
}
