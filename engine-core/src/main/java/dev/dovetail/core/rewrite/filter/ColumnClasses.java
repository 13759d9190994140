package dev.dovetail.core.rewrite.filter;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.rewrite.Conditions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Columns grouped by the equalities that link them: a union-find structure. */
final class ColumnClasses {
  /** The condition {@code left = right}. */
  record Equality(Column left, Column right) {
    static @Nullable Equality of(Expr condition) {
      return condition instanceof Comparison c
              && c.operator() == Comparison.Operator.EQUAL
              && c.left() instanceof Column left
              && c.right() instanceof Column right
          ? new Equality(left, right)
          : null;
    }
  }

  private final Map<Column, List<Column>> classes = new HashMap<>();

  /** The columns known to equal this one, itself included. */
  List<Column> classOf(Column column) {
    return classes.getOrDefault(column, List.of(column));
  }

  boolean implies(Equality equality) {
    return classOf(equality.left()).contains(equality.right());
  }

  void add(Equality equality) {
    if (!implies(equality)) {
      List<Column> merged = Conditions.concat(classOf(equality.left()), classOf(equality.right()));
      merged.forEach(member -> classes.put(member, merged));
    }
  }
}
