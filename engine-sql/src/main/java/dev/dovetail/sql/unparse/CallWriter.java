package dev.dovetail.sql.unparse;

import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.WindowFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Writes calls of aggregates and window functions. */
final class CallWriter {
  private final Scope scope;
  private final Dialect dialect;

  CallWriter(Scope scope, Dialect dialect) {
    this.scope = scope;
    this.dialect = dialect;
  }

  Fragment aggregate(AggregateCall call, List<Block.OrderKey> keys) {
    // A constant orders nothing, and DuckDB refuses one.
    List<Block.OrderKey> varying =
        keys.stream().filter(key -> !(scope.resolve(key.column()) instanceof Literal)).toList();
    String order = varying.isEmpty() ? "" : orderBy(varying);
    if (call.distinct() && !varying.isEmpty()) {
      // The key is the argument, and must be spelled as that is, even if it has a column by now.
      Expr argument = scope.resolve(call.arguments().getFirst());
      Expr key =
          argument instanceof Cast cast && !cast.type().equals(varying.getFirst().column().type())
              ? cast.operand()
              : argument;
      order = "ORDER BY " + scope.exprs().write(key) + varying.getFirst().direction();
    }
    String filter =
        call.filter().equals(Literal.TRUE)
            ? ""
            : " FILTER (WHERE " + scope.text(call.filter()) + ")";
    return dialect.aggregate(
        new Dialect.AggregateParts(
            call.function().name(), call.distinct(), resolve(call.arguments()), order, filter),
        scope.exprs());
  }

  Fragment window(
      WindowCall call, List<Expr> arguments, List<Column> partition, List<Block.OrderKey> order) {
    List<String> clauses = new ArrayList<>();
    if (!partition.isEmpty()) {
      clauses.add(Layout.list("PARTITION BY", partition.stream().map(scope::text).toList()));
    }
    boolean hasFrame = call.kind().compareTo(WindowCall.Kind.FIRST_VALUE) >= 0;
    boolean isDefault = call.frame().ignoringNulls().equals(WindowFrame.DEFAULT.ignoringNulls());
    String frame = hasFrame && !isDefault ? frame(call.frame()) : "";
    if (!order.isEmpty()) {
      clauses.add(orderBy(order));
    } else if (dialect.windowsNeedOrder() && (call.aggregate() == null || !frame.isEmpty())) {
      clauses.add("ORDER BY 1");
    }
    if (!frame.isEmpty()) {
      clauses.add(frame);
    }
    String over = " OVER " + Layout.inParentheses(List.of(Layout.lines(clauses)));
    if (call.aggregate() instanceof AggregateFunction function) {
      boolean distinct = function == AggregateFunction.COUNT_DISTINCT;
      if (distinct) {
        dialect.checkStandard("DISTINCT in a window function");
      }
      return dialect.aggregate(
          new Dialect.AggregateParts(
              distinct ? "count" : function.name(), distinct, resolve(arguments), "", over),
          scope.exprs());
    }
    List<Fragment> texts = new ArrayList<>();
    for (Expr argument : resolve(arguments)) {
      boolean isValue = texts.isEmpty() && call.kind() != WindowCall.Kind.NTILE;
      texts.add(isValue ? scope.exprs().write(argument) : scope.exprs().untyped(argument));
    }
    String text = Fragment.call(call.kind().name().toLowerCase(Locale.ROOT), texts).text();
    return Fragment.atom((call.frame().ignoresNulls() ? dialect.ignoringNulls(text) : text) + over);
  }

  private String frame(WindowFrame frame) {
    String text = frame.unit() + " BETWEEN " + bound(frame.start()) + " AND " + bound(frame.end());
    if (frame.unit() == WindowFrame.Unit.GROUPS) {
      dialect.checkStandard("a GROUPS frame");
    }
    if (frame.exclusion() == WindowFrame.Exclusion.NO_OTHERS) {
      return text;
    }
    dialect.checkStandard("EXCLUDE");
    return text + " EXCLUDE " + frame.exclusion().name().replace('_', ' ');
  }

  private String bound(WindowFrame.Bound bound) {
    String edge = bound.edge().name().replace('_', ' ');
    if (bound.edge() != WindowFrame.Edge.PRECEDING && bound.edge() != WindowFrame.Edge.FOLLOWING) {
      return edge;
    }
    Literal distance = bound.distance();
    return (distance == null
            ? String.valueOf(bound.rows())
            : scope.exprs().untyped(distance).text())
        + " "
        + edge;
  }

  private String orderBy(List<Block.OrderKey> keys) {
    return Layout.list("ORDER BY", keys.stream().map(scope::sortKey).toList());
  }

  private List<Expr> resolve(List<Expr> arguments) {
    return arguments.stream().map(scope::resolve).toList();
  }
}
