package dev.dovetail.sql.bind;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.WindowFrame;
import dev.dovetail.core.plan.WindowFrame.Bound;
import dev.dovetail.core.plan.WindowFrame.Edge;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.ast.WindowNode;
import java.util.List;

/** Binds a window's frame, and checks that its distances suit the order key. */
final class FrameBinder {
  private FrameBinder() {}

  static WindowFrame bind(WindowNode.Frame node, List<Ordering> order, Environment environment) {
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
      if (node.unit() == WindowFrame.Unit.GROUPS && order.isEmpty()) {
        throw new SqlException(ErrorCode.SYNTAX, "a GROUPS frame needs ORDER BY");
      }
      return new WindowFrame(
          node.unit(),
          bound(node.start(), node.unit(), order, environment),
          bound(node.end(), node.unit(), order, environment),
          node.exclusion(),
          false);
    } catch (SqlException e) {
      throw environment.locate(e, node.at());
    }
  }

  private static Bound bound(
      WindowNode.Bound node, WindowFrame.Unit unit, List<Ordering> order, Environment environment) {
    if (node.distance() == null) {
      return new Bound(node.edge(), 0, null);
    }
    Typing typing = environment.typing();
    String what = "a frame's distance";
    Literal written = environment.constant(node.distance(), what);
    if (unit != WindowFrame.Unit.RANGE) {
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
    if (!canMove(key, distance.type())) {
      throw Typing.mismatch(
          "RANGE cannot move a key of type " + key + " by a distance of type " + distance.type());
    }
    // As in PostgreSQL, days and months do not move a time of day.
    return new Bound(
        node.edge(),
        0,
        key.equals(SqlType.TIME) && distance.value() instanceof Interval span
            ? new Literal(
                SqlType.INTERVAL,
                checked(new Literal(SqlType.INTERVAL, new Interval(0, 0, span.micros()))))
            : distance);
  }

  private static boolean canMove(SqlType key, SqlType distance) {
    return switch (key.kind()) {
      case SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE -> distance.isNumeric();
      case DATE ->
          distance.equals(SqlType.INTERVAL) || (distance.isExact() && distance.scale() == 0);
      case TIME, TIMESTAMP, INTERVAL -> distance.equals(SqlType.INTERVAL);
      case NULL -> true;
      case BOOLEAN, VARCHAR -> false;
    };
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
