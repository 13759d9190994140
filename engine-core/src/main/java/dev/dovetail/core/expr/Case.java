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
