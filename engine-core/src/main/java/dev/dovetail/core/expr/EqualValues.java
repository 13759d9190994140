package dev.dovetail.core.expr;

import dev.dovetail.core.type.SqlType;
import java.util.List;

/**
 * Values that compare equal and still act differently: 0 and -0, or a month and 30 days. A rewrite
 * may put one value in the place of an equal one only where nothing can tell them apart.
 */
public final class EqualValues {
  private EqualValues() {}

  /** Whether equal values of this expression are the same in every way. */
  public static boolean areIdentical(Expr value) {
    return !value.type().isFloating() && !value.type().equals(SqlType.INTERVAL);
  }

  /**
   * Whether rows whose columns are equal could get different answers from a condition. Comparisons
   * and arithmetic treat equal values alike; a function or a conversion to text may not.
   */
  public static boolean areToldApartBy(Expr condition) {
    return condition.contains(part ->
        (part instanceof Call || (part instanceof Cast && part.type().isText()))
            && !part.columns().stream().allMatch(EqualValues::areIdentical));
  }

  /** A text that differs between equal values which are not identical. */
  public static Expr spellingOf(Expr value) {
    Expr text = Cast.to(value, SqlType.VARCHAR);
    return value.type().isFloating()
        ? Case.onlyWhere(List.of(Comparison.equal(value, new Literal(value.type(), 0.0))), text)
        : text;
  }
}
