package dev.dovetail.core.expr;

import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.List;

/** A searched CASE. All results have one type, and each is evaluated only for its own rows. */
public record Case(List<When> branches, Expr otherwise) implements Expr {
  /** One branch. */
  public record When(Expr condition, Expr result) {}

  public Case {
    branches = List.copyOf(branches);
  }

  /** The value where all conditions are TRUE, and else NULL. Each condition guards the next. */
  public static Expr onlyWhere(List<Expr> conditions, Expr value) {
    if (conditions.isEmpty()) {
      return value;
    }
    // A plain AND would go on to its next term after a NULL.
    List<Expr> tests =
        conditions.stream()
            .map(each -> each instanceof Is ? each : new Is(each, Is.Test.TRUE))
            .toList();
    return new Case(List.of(new When(And.of(tests), value)), Literal.nullOf(value.type()));
  }

  @Override
  public SqlType type() {
    return otherwise.type();
  }

  @Override
  public List<Expr> children() {
    List<Expr> children = new ArrayList<>();
    for (When branch : branches) {
      children.add(branch.condition());
      children.add(branch.result());
    }
    children.add(otherwise);
    return children;
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    List<When> changed = new ArrayList<>();
    for (int i = 0; i + 1 < children.size(); i += 2) {
      changed.add(new When(children.get(i), children.get(i + 1)));
    }
    return new Case(changed, children.getLast());
  }
}
