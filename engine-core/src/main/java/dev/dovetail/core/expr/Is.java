package dev.dovetail.core.expr;

import dev.dovetail.core.type.SqlType;
import java.util.List;

/** {@code x IS NULL} and its relatives, which never give NULL. */
public record Is(Expr operand, Is.Test test) implements Expr {
  /** The first two take any type, the others a boolean. */
  public enum Test {
    NULL,
    NOT_NULL,
    TRUE,
    NOT_TRUE,
    FALSE,
    NOT_FALSE;

    public Test negated() {
      return switch (this) {
        case NULL -> NOT_NULL;
        case NOT_NULL -> NULL;
        case TRUE -> NOT_TRUE;
        case NOT_TRUE -> TRUE;
        case FALSE -> NOT_FALSE;
        case NOT_FALSE -> FALSE;
      };
    }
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
    return new Is(children.getFirst(), test);
  }
}
