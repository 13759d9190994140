package dev.dovetail.core.expr;

import dev.dovetail.core.type.SqlType;
import java.util.List;

/**
 * Checked arithmetic on numbers. The types are all floating or all exact, except that a quotient of
 * exact numbers may be a DOUBLE, the nearest to its true value. An exact result has its operands'
 * scale, and a product the sum of their scales. Exact division is of integers, and truncates. Date
 * arithmetic and negation are {@link Call}s.
 */
public record Arithmetic(Operator operator, Expr left, Expr right, SqlType type) implements Expr {
  /** The five operators. */
  public enum Operator {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    MODULO("%");

    private final String symbol;

    Operator(String symbol) {
      this.symbol = symbol;
    }

    public String symbol() {
      return symbol;
    }
  }

  @Override
  public List<Expr> children() {
    return List.of(left, right);
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return new Arithmetic(operator, children.get(0), children.get(1), type);
  }
}
