package dev.dovetail.core.expr;

import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.List;

/** Three-valued AND. The list is flat, so that a long chain needs no deep recursion. */
public record And(List<Expr> children) implements Expr {
  public And {
    children = List.copyOf(children);
  }

  /** The conjunction of any number of terms; TRUE for none. */
  public static Expr of(List<Expr> terms) {
    List<Expr> flat = new ArrayList<>();
    for (Expr term : terms) {
      flat.addAll(termsOf(term));
    }
    return flat.isEmpty() ? Literal.TRUE : flat.size() == 1 ? flat.getFirst() : new And(flat);
  }

  /** The inverse of {@link #of}. */
  public static List<Expr> termsOf(Expr condition) {
    if (condition instanceof And and) {
      return and.children;
    }
    return condition.equals(Literal.TRUE) ? List.of() : List.of(condition);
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
