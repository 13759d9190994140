package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.WindowFrame;
import dev.dovetail.core.plan.WindowFrame.Edge;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.WindowNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A bound window frame, before the values of its RANGE bounds have columns. */
record Frame(WindowFrame.Unit unit, Bound start, Bound end) {
  static final Frame DEFAULT =
      new Frame(
          WindowFrame.Unit.RANGE,
          new Bound(Edge.UNBOUNDED_PRECEDING, 0, null),
          new Bound(Edge.CURRENT_ROW, 0, null));

  /** Under RANGE, {@code distance} is the constant by which the order key moves. */
  record Bound(Edge edge, long rows, @Nullable Literal distance) {}

  static Frame bind(WindowNode.Frame node, List<Ordering> order, Environment environment) {
    Edge start = node.start().edge();
    Edge end = node.end().edge();
    try {
      if (start == Edge.UNBOUNDED_FOLLOWING
          || end == Edge.UNBOUNDED_PRECEDING
          || start.compareTo(end) > 0) {
        throw new SqlException(
            ErrorCode.SYNTAX,
            "a frame cannot run from %s to %s".formatted(start, end).replace('_', ' '));
      }
      return new Frame(
          node.unit(),
          bound(node.start(), node.unit(), order, environment),
          bound(node.end(), node.unit(), order, environment));
    } catch (SqlException e) {
      throw environment.locate(e, node.at());
    }
  }

  /** The order, with its key in a type that compares with the moved keys of both bounds. */
  List<Ordering> adapt(List<Ordering> order, Typing typing) {
    List<Ordering> adapted = order;
    for (Bound bound : List.of(start, end)) {
      if (bound.distance() != null) {
        Ordering term = adapted.getFirst();
        SqlType type =
            Typing.comparisonTypes(
                    term.key().type(), move(term.key(), false, bound.distance(), typing).type())
                .left();
        adapted =
            List.of(
                new Ordering(typing.cast(term.key(), type), term.descending(), term.nullsFirst()));
      }
    }
    return adapted;
  }

  /** The frame for a window in this order, whose moved keys the projection is to compute. */
  WindowFrame plan(List<SortKey> order, Projection projection, Typing typing) {
    return new WindowFrame(
        unit, plan(start, order, projection, typing), plan(end, order, projection, typing));
  }

  private static WindowFrame.Bound plan(
      Bound bound, List<SortKey> order, Projection projection, Typing typing) {
    if (bound.distance() == null) {
      return new WindowFrame.Bound(bound.edge(), bound.rows(), null);
    }
    Column key = order.getFirst().column();
    Expr moved =
        move(
            key,
            (bound.edge() == Edge.PRECEDING) != order.getFirst().descending(),
            bound.distance(),
            typing);
    return new WindowFrame.Bound(
        bound.edge(),
        0,
        projection.columnOf(
            typing.cast(moved, Typing.comparisonTypes(key.type(), moved.type()).right())));
  }

  /** An integer key moves in a wider type, since a frame may reach past the type's range. */
  private static Expr move(Expr key, boolean down, Literal distance, Typing typing) {
    SqlType wide =
        key.type().equals(SqlType.BIGINT)
            ? SqlType.decimal(SqlType.BIGINT.precision(), 0)
            : key.type().isInteger() ? SqlType.BIGINT : key.type();
    return typing.arithmetic(
        down ? Arithmetic.Operator.SUBTRACT : Arithmetic.Operator.ADD,
        typing.cast(key, wide),
        distance);
  }

  private static Bound bound(
      WindowNode.Bound node, WindowFrame.Unit unit, List<Ordering> order, Environment environment) {
    if (node.distance() == null) {
      return new Bound(node.edge(), 0, null);
    }
    Typing typing = environment.typing();
    String what = "a frame's distance";
    Literal written = environment.constant(node.distance(), what);
    if (unit == WindowFrame.Unit.ROWS) {
      return new Bound(
          node.edge(),
          (Long) checked(typing.constant(typing.wholeNumber(written, what), what)),
          null);
    }
    if (order.size() != 1) {
      throw new SqlException(
          ErrorCode.SYNTAX, "RANGE with a distance needs exactly one ORDER BY key");
    }
    SqlType key = order.getFirst().key().type();
    Literal distance =
        typing.constant(typing.adapt(written, key.isNumeric() ? key : SqlType.INTERVAL), what);
    checked(distance);
    return new Bound(node.edge(), 0, distance);
  }

  private static Object checked(Literal distance) {
    Object value = distance.value();
    boolean valid =
        value instanceof Number number
            ? number.doubleValue() >= 0
            : value instanceof Interval span && span.totalMicros() >= 0;
    if (value == null || !valid) {
      throw new SqlException(
          ErrorCode.INVALID_ARGUMENT,
          "a frame's distance must be a number or an interval, and not negative");
    }
    return value;
  }
}
