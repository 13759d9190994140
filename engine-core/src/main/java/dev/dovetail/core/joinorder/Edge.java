package dev.dovetail.core.joinorder;

import dev.dovetail.core.expr.Expr;
import java.util.ArrayList;
import java.util.List;

/**
 * Something that every plan must do exactly once: a join that is not inner, one condition of an
 * inner join or filter, or a cross product (which has no condition, and is done by any join).
 *
 * @param named the relations that it needs for their columns
 * @param required those, and the ones that its conflicts add; the paper calls this the TES
 * @param left the required relations that were written in the operator's left input
 * @param widenedBy the conflicts that added to {@code required}
 * @param rules the conflicts that {@code required} does not settle
 */
record Edge(
    JoinOperator operator,
    List<Expr> conditions,
    RelationSet named,
    RelationSet required,
    RelationSet left,
    RelationSet right,
    List<Conflict> widenedBy,
    List<Conflict> rules) {

  /** Folds into the required relations every rule that they are sure to set off. */
  static Edge of(
      JoinOperator operator, List<Expr> conditions, RelationSet named, List<Conflict> conflicts) {
    RelationSet required = named;
    List<Conflict> widenedBy = new ArrayList<>();
    int settled;
    do {
      settled = widenedBy.size();
      for (Conflict conflict : conflicts.reversed()) {
        if (conflict.forbids(required, RelationSet.EMPTY)) {
          required = required.union(conflict.thenAll());
          widenedBy.add(conflict);
        }
      }
    } while (widenedBy.size() > settled);

    List<Conflict> rules = new ArrayList<>();
    for (Conflict conflict : conflicts) {
      if (!conflict.thenAll().isWithin(required) && !conflict.ifAny().isEmpty()) {
        rules.add(conflict);
      }
    }
    RelationSet left = required.intersection(operator.left());
    RelationSet right = required.intersection(operator.right());
    return new Edge(operator, conditions, named, required, left, right, widenedBy, rules);
  }

  boolean isInner() {
    return operator.isInner();
  }

  /** False for a condition on one input only, which filters rows but joins nothing. */
  boolean connects() {
    return !left.isEmpty() && !right.isEmpty();
  }

  /** Whether it is between two single relations. */
  boolean isSimple() {
    return connects() && required.size() == 2;
  }

  /** Whether joining the two sets brings its relations together for the first time. */
  boolean isDueAt(RelationSet a, RelationSet b) {
    return required.isWithin(a, b) && !required.isWithin(a) && !required.isWithin(b);
  }

  /** Whether it may join the two sets, whichever of them becomes its left input. */
  boolean fits(RelationSet a, RelationSet b) {
    if (!(left.isWithin(a) && right.isWithin(b)) && !(left.isWithin(b) && right.isWithin(a))) {
      return false;
    }
    for (int i = 0; i < rules.size(); i++) {
      if (rules.get(i).forbids(a, b)) {
        return false;
      }
    }
    return true;
  }
}
