package dev.dovetail.core.joinorder;

import dev.dovetail.core.plan.JoinKind;
import java.util.List;

/**
 * The three ways in which two joins {@code a} and {@code b} can trade places, and the kinds for
 * which each keeps the result. In each, one input is shared: both joins' conditions may read it.
 *
 * <p>A table has a row per kind of {@code a} and a column per kind of {@code b}, in the order
 * inner, semi, anti, left, full. {@code +} holds and {@code -} does not; {@code a}, {@code b} and
 * {@code &} hold if that join's condition, or both, is strict on the shared input.
 */
enum Property {
  /** {@code (e1 a e2) b e3 = e1 a (e2 b e3)}, sharing e2. */
  ASSOCIATIVITY(
      "associativity",
      """
      ++++-
      -----
      -----
      ---b-
      ---b&
      """),

  /**
   * {@code (e1 a e2) b e3 = (e1 b e3) a e2}, sharing e1.
   *
   * <p>For a full join under a left join, some printings of this table ask for strictness on e3.
   * That is wrong. With A empty and B = C = {1}, {@code A FULL JOIN B ON A.x = B.x LEFT JOIN C ON
   * coalesce(A.x, 1) = C.x} gives (NULL, 1, 1), and joining C first gives (NULL, 1, NULL).
   */
  LEFT_ASSCOM(
      "left asscom",
      """
      ++++-
      ++++-
      ++++-
      ++++a
      ---b&
      """),

  /** {@code e1 a (e2 b e3) = e2 b (e1 a e3)}, sharing e3. */
  RIGHT_ASSCOM(
      "right asscom",
      """
      +----
      -----
      -----
      -----
      ----&
      """);

  private final String title;
  private final List<String> table;

  Property(String title, String table) {
    this.title = title;
    this.table = table.lines().toList();
  }

  String title() {
    return title;
  }

  /**
   * Each condition is tested on its own operator's input. Asking the upper join about the lower
   * one's input would be safe, but would lose plans, as it may not name those relations at all.
   */
  boolean holds(JoinOperator a, JoinOperator b) {
    boolean strictA = this == LEFT_ASSCOM ? a.strictOnLeft() : a.strictOnRight();
    boolean strictB = this == RIGHT_ASSCOM ? b.strictOnRight() : b.strictOnLeft();
    return switch (cell(a, b)) {
      case '+' -> true;
      case 'a' -> strictA;
      case 'b' -> strictB;
      case '&' -> strictA && strictB;
      default -> false;
    };
  }

  /** Whether the property fails for these kinds whatever their conditions are. */
  boolean neverHolds(JoinOperator a, JoinOperator b) {
    return cell(a, b) == '-';
  }

  private char cell(JoinOperator a, JoinOperator b) {
    return table.get(index(a.kind())).charAt(index(b.kind()));
  }

  private static int index(JoinKind kind) {
    return switch (kind) {
      case INNER -> 0;
      case SEMI -> 1;
      // Like an anti join, a mark join judges each left row by the whole right input.
      case ANTI, MARK -> 2;
      case LEFT -> 3;
      case FULL -> 4;
      case SINGLE -> throw new AssertionError("a single join is never reordered");
    };
  }
}
