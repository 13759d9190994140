package dev.dovetail.sql.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.plan.WindowFrame;
import dev.dovetail.core.plan.WindowFrame.Edge;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.Identifier;
import dev.dovetail.sql.parse.ast.OrderItem;
import dev.dovetail.sql.parse.ast.WindowNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads OVER and WINDOW, of which JSqlParser knows too little: no window may extend another. */
final class WindowClauses {
  private final QueryParser parser;

  WindowClauses(QueryParser parser) {
    this.parser = parser;
  }

  /** Reads what follows OVER. */
  WindowNode readOver(Cursor in) {
    return in.sees("(")
        ? window(in.group())
        : new WindowNode(in.name(), List.of(), List.of(), null);
  }

  /** Reads a WINDOW clause. */
  void readDefinitions(Cursor in, Map<String, WindowNode> windows) {
    in.expect("WINDOW");
    do {
      if (windows.containsKey(in.peek().text().toLowerCase(Locale.ROOT))) {
        throw in.error(
            ErrorCode.DUPLICATE_NAME, "the window \"" + in.peek().text() + "\" is defined twice");
      }
      String name = in.name().lowerCase();
      in.expect("AS");
      windows.put(name, window(in.group()));
    } while (in.accept(","));
    if (!Keywords.words("UNION INTERSECT EXCEPT QUALIFY USING").contains(in.peek().key())) {
      in.expectEnd();
    }
  }

  private WindowNode window(Cursor whole) {
    Cursor in = whole.until(WindowClauses::startsFrame);
    Identifier base = in.seesName() && !in.sees("PARTITION", "BY") ? in.name() : null;
    List<ExprNode> partition =
        in.accept("PARTITION", "BY") ? parser.expressions(in.until("ORDER")) : List.of();
    List<OrderItem> order = parser.optionalOrderBy(in);
    in.expectEnd();
    return new WindowNode(base, partition, order, whole.atEnd() ? null : frame(whole));
  }

  /** ROWS, RANGE and GROUPS are also fair names for a column, where an operand is due. */
  private static boolean startsFrame(Cursor in) {
    if (!in.sees("ROWS") && !in.sees("RANGE") && !in.sees("GROUPS")) {
      return false;
    }
    Lexeme before = in.peek(-1);
    return !before.is("BY")
        && (before.kind() != Lexeme.Kind.SYMBOL || before.is("(") || before.is(")"));
  }

  private WindowNode.Frame frame(Cursor in) {
    int at = in.offset();
    WindowFrame.Unit unit = WindowFrame.Unit.valueOf(in.take().key());
    boolean between = in.accept("BETWEEN");
    WindowNode.Bound start = bound(in);
    WindowNode.Bound end = new WindowNode.Bound(Edge.CURRENT_ROW, null);
    if (between) {
      in.expect("AND");
      end = bound(in);
    }
    WindowFrame.Exclusion exclusion =
        in.accept("EXCLUDE") ? exclusion(in) : WindowFrame.Exclusion.NO_OTHERS;
    in.expectEnd();
    return new WindowNode.Frame(unit, start, end, exclusion, at);
  }

  private static WindowFrame.Exclusion exclusion(Cursor in) {
    for (WindowFrame.Exclusion exclusion : WindowFrame.Exclusion.values()) {
      if (in.accept(exclusion.name().split("_", -1))) {
        return exclusion;
      }
    }
    throw in.expected("CURRENT ROW, GROUP, TIES or NO OTHERS");
  }

  static boolean seesNullTreatment(Cursor in) {
    return in.sees("IGNORE", "NULLS") || in.sees("RESPECT", "NULLS");
  }

  /**
   * Reads IGNORE NULLS or RESPECT NULLS if either comes next, and returns whether it was IGNORE.
   */
  static boolean readIgnoresNulls(Cursor in) {
    return !in.accept("RESPECT", "NULLS") && in.accept("IGNORE", "NULLS");
  }

  private WindowNode.Bound bound(Cursor in) {
    if (in.accept("UNBOUNDED", "PRECEDING")) {
      return new WindowNode.Bound(Edge.UNBOUNDED_PRECEDING, null);
    }
    if (in.accept("UNBOUNDED", "FOLLOWING")) {
      return new WindowNode.Bound(Edge.UNBOUNDED_FOLLOWING, null);
    }
    if (in.accept("CURRENT", "ROW")) {
      return new WindowNode.Bound(Edge.CURRENT_ROW, null);
    }
    ExprNode distance = parser.expression(in.until("PRECEDING", "FOLLOWING"));
    if (in.atEnd()) {
      throw in.expected("PRECEDING or FOLLOWING");
    }
    return new WindowNode.Bound(Edge.valueOf(in.take().key()), distance);
  }
}
