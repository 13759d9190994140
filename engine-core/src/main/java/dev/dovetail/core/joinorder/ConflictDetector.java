package dev.dovetail.core.joinorder;

import java.util.ArrayList;
import java.util.List;

/**
 * Finds the reorderings that would change a query's result: algorithm CD-C of Moerkotte, Fender and
 * Eich, "On the correct and complete enumeration of the core search space", SIGMOD 2013.
 *
 * <p>Inner joins may run in any order that gives each condition its columns. Other joins may not:
 *
 * <pre>
 *   A LEFT JOIN (B JOIN C ON b.y = c.y) ON a.x = b.x      keeps every row of A
 *   (A LEFT JOIN B ON a.x = b.x) JOIN C ON b.y = c.y      loses those without a partner
 * </pre>
 *
 * <p>The left join names only A and B, so its columns cannot tell an enumerator to wait for C. The
 * detector pairs each join with every join beneath it and looks up the {@link Property} that would
 * let them trade places. Here associativity of a left and an inner join fails, which gives the left
 * join the rule {B} → {C}: if its inputs hold B, they must hold C.
 *
 * <p>We depart from the paper in three places. A side condition is corrected ({@link
 * Property#LEFT_ASSCOM}). A join that does not name an input needs it whole ({@link JoinOperator}).
 * And each condition of an inner join moves by itself, under all the rules of its join ({@link
 * JoinGraph}).
 */
final class ConflictDetector {
  private ConflictDetector() {}

  /** The conflicts of one operator with those that were written before it. */
  static List<Conflict> conflictsOf(JoinOperator upper, List<JoinOperator> earlier) {
    List<Conflict> conflicts = new ArrayList<>();
    for (JoinOperator lower : earlier) {
      if (upper.isInner() && lower.isInner()) {
        continue;
      }
      if (lower.left().overlaps(upper.left())) {
        if (!Property.ASSOCIATIVITY.holds(lower, upper)) {
          conflicts.add(rightNeedsLeft(upper, lower, Property.ASSOCIATIVITY));
        }
        if (!Property.LEFT_ASSCOM.holds(lower, upper)) {
          conflicts.add(leftNeedsRight(upper, lower, Property.LEFT_ASSCOM));
        }
      } else if (lower.left().overlaps(upper.right())) {
        if (!Property.ASSOCIATIVITY.holds(upper, lower)) {
          conflicts.add(leftNeedsRight(upper, lower, Property.ASSOCIATIVITY));
        }
        if (!Property.RIGHT_ASSCOM.holds(upper, lower)) {
          conflicts.add(rightNeedsLeft(upper, lower, Property.RIGHT_ASSCOM));
        }
      }
    }
    return conflicts;
  }

  private static Conflict rightNeedsLeft(JoinOperator upper, JoinOperator lower, Property failed) {
    return new Conflict(upper, lower, failed, lower.right(), lower.neededLeft());
  }

  /** A filter has no right input, and is only sure to have run once all beneath it is joined. */
  private static Conflict leftNeedsRight(JoinOperator upper, JoinOperator lower, Property failed) {
    RelationSet needed = lower.isFilter() ? lower.left() : lower.neededRight();
    return new Conflict(upper, lower, failed, lower.left(), needed);
  }
}
