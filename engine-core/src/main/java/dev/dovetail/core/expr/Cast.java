package dev.dovetail.core.expr;

import dev.dovetail.core.type.SqlType;
import java.util.List;

/** A conversion. A value that does not convert is an error, or NULL if lenient (TRY_CAST). */
public record Cast(Expr operand, SqlType type, boolean lenient) implements Expr {
  /** The operand as the given type, with no cast if it needs none. */
  public static Expr to(Expr operand, SqlType type) {
    if (operand.type().equals(type)) {
      return operand;
    }
    return operand instanceof Literal literal && literal.isNull()
        ? Literal.nullOf(type)
        : new Cast(operand, type, false);
  }

  @Override
  public List<Expr> children() {
    return List.of(operand);
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return new Cast(children.getFirst(), type, lenient);
  }
}
