package dev.dovetail.core.joinorder;

import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import java.util.List;

/**
 * A join as it was written. A filter between joins counts as an inner join without a right input.
 *
 * @param node the {@link Join} or {@link Filter}
 * @param left the relations beneath the left input
 * @param named the relations whose columns the conditions read; all beneath, if one is pinned
 * @param strictOnLeft whether no pair matches when all the left input's columns are NULL
 */
record JoinOperator(
    Plan node,
    JoinKind kind,
    List<Expr> conditions,
    RelationSet left,
    RelationSet right,
    RelationSet named,
    boolean strictOnLeft,
    boolean strictOnRight) {

  boolean isInner() {
    return kind == JoinKind.INNER;
  }

  boolean isFilter() {
    return node instanceof Filter;
  }

  RelationSet neededLeft() {
    return needed(left);
  }

  RelationSet neededRight() {
    return needed(right);
  }

  /**
   * A condition such as {@code ON TRUE} or {@code ON b.x > 0} leaves an input unnamed. The join
   * would then seem to fit anywhere, so it is held to need that input whole.
   */
  private RelationSet needed(RelationSet input) {
    return named.overlaps(input) ? named.intersection(input) : input;
  }
}
