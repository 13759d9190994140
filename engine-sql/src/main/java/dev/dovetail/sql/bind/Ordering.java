package dev.dovetail.sql.bind;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.OrderItem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A bound term of an ORDER BY, before its value has a column. */
record Ordering(Expr key, boolean descending, boolean nullsFirst) {
  static List<Ordering> bind(List<OrderItem> items, Function<ExprNode, Expr> binder) {
    return items.stream()
        .map(item -> new Ordering(binder.apply(item.key()), item.descending(), item.nullsFirst()))
        .toList();
  }

  Ordering withKey(Expr changed) {
    return new Ordering(changed, descending, nullsFirst);
  }

  /** Sort keys, leaving out any that repeats an earlier column and so decides nothing. */
  static List<SortKey> sortKeys(List<Ordering> order, Function<Expr, Column> columnOf) {
    Map<Column, SortKey> keys = new LinkedHashMap<>();
    for (Ordering term : order) {
      Column column = columnOf.apply(term.key());
      keys.putIfAbsent(column, new SortKey(column, term.descending(), term.nullsFirst()));
    }
    return List.copyOf(keys.values());
  }
}
