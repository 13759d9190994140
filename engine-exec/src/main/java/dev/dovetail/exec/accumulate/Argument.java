package dev.dovetail.exec.accumulate;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;

/** What an aggregate reads: a column or literal, on the rows where {@code filter} is TRUE. */
record Argument(Expr value, Expr filter) {
  /** Present on every row, which is what {@code count(*)} counts. */
  static final Argument EVERY_ROW = unfiltered(Literal.TRUE);

  static Argument unfiltered(Expr value) {
    return new Argument(value, Literal.TRUE);
  }

  /** The call's FILTER applies to its first argument alone, as that decides which rows count. */
  static Argument of(AggregateCall call, int index) {
    return new Argument(
        call.arguments().isEmpty() ? Literal.TRUE : call.arguments().get(index),
        index == 0 ? call.filter() : Literal.TRUE);
  }

  boolean isFiltered() {
    return !filter.equals(Literal.TRUE);
  }

  /** The shape of the values, in which a row that fails the filter counts as a NULL. */
  ColumnShape shape(Layout input) {
    ColumnShape shape =
        value instanceof Literal literal ? shapeOf(literal) : input.shapeOf((Column) value);
    return shape.withNullable(shape.nullable() || isFiltered());
  }

  /** The simplest argument that is present on the same rows, so that counts can be shared. */
  Argument presence(Layout input) {
    return unfiltered(value).shape(input).nullable() ? this : new Argument(Literal.TRUE, filter);
  }

  private static ColumnShape shapeOf(Literal literal) {
    ColumnShape general = ColumnShape.of(literal.type());
    Object constant = literal.value();
    if (constant == null || general.range() == null) {
      return general.withNullable(constant == null);
    }
    long slot = Boxing.low(constant);
    return new ColumnShape(literal.type(), false, new ColumnStatistics.Range(slot, slot), null);
  }
}
