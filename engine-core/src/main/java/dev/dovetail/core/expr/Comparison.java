package dev.dovetail.core.expr;

import dev.dovetail.core.type.SqlType;
import java.util.List;

/** Compares two values whose types are {@link SqlType#isComparableWith comparable}. */
public record Comparison(Operator operator, Expr left, Expr right) implements Expr {
  /** The last two treat NULL as a value, and never give NULL. */
  public enum Operator {
    EQUAL("="),
    NOT_EQUAL("<>"),
    LESS("<"),
    LESS_OR_EQUAL("<="),
    GREATER(">"),
    GREATER_OR_EQUAL(">="),
    NOT_DISTINCT("IS NOT DISTINCT FROM"),
    DISTINCT("IS DISTINCT FROM");

    private final String symbol;

    Operator(String symbol) {
      this.symbol = symbol;
    }

    public String symbol() {
      return symbol;
    }

    public boolean isNullSafe() {
      return this == NOT_DISTINCT || this == DISTINCT;
    }

    /** Whether it is one of the four that compare by order. */
    public boolean isInequality() {
      return flipped() != this;
    }

    /** The operator that gives the same result with the operands swapped. */
    public Operator flipped() {
      return switch (this) {
        case LESS -> GREATER;
        case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
        case GREATER -> LESS;
        case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
        case EQUAL, NOT_EQUAL, NOT_DISTINCT, DISTINCT -> this;
      };
    }

    public Operator negated() {
      return switch (this) {
        case EQUAL -> NOT_EQUAL;
        case NOT_EQUAL -> EQUAL;
        case LESS -> GREATER_OR_EQUAL;
        case LESS_OR_EQUAL -> GREATER;
        case GREATER -> LESS_OR_EQUAL;
        case GREATER_OR_EQUAL -> LESS;
        case NOT_DISTINCT -> DISTINCT;
        case DISTINCT -> NOT_DISTINCT;
      };
    }
  }

  public static Comparison equal(Expr left, Expr right) {
    return new Comparison(Operator.EQUAL, left, right);
  }

  public static Comparison notDistinct(Expr left, Expr right) {
    return new Comparison(Operator.NOT_DISTINCT, left, right);
  }

  public Comparison flipped() {
    return new Comparison(operator.flipped(), right, left);
  }

  @Override
  public SqlType type() {
    return SqlType.BOOLEAN;
  }

  @Override
  public List<Expr> children() {
    return List.of(left, right);
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return new Comparison(operator, children.get(0), children.get(1));
  }
}
