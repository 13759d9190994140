package dev.dovetail.core.expr;

import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.List;

/** Three-valued OR. The list is flat, so that a long chain needs no deep recursion. */
public record Or(List<Expr> children) implements Expr {
  public Or {
    children = List.copyOf(children);
  }

  /** The disjunction of any number of terms; FALSE for none. */
  public static Expr of(List<Expr> terms) {
    List<Expr> flat = new ArrayList<>();
    for (Expr term : terms) {
      flat.addAll(termsOf(term));
    }
    return flat.isEmpty() ? Literal.FALSE : flat.size() == 1 ? flat.getFirst() : new Or(flat);
  }

  /** The inverse of {@link #of}. */
  public static List<Expr> termsOf(Expr condition) {
    if (condition instanceof Or or) {
      return or.children;
    }
    return condition.equals(Literal.FALSE) ? List.of() : List.of(condition);
  }

  @Override
  public SqlType type() {
    return SqlType.BOOLEAN;
  }

  @Override
  public Expr withChildren(List<Expr> terms) {
    return of(terms);
  }
}
