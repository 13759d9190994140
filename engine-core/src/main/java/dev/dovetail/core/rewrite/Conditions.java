package dev.dovetail.core.rewrite;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Lists of conditions, as filters and joins hold them: a row passes if all are TRUE. */
public final class Conditions {
  private Conditions() {}

  public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    List<T> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }

  public static List<Expr> substitute(List<Expr> conditions, Map<Column, ? extends Expr> values) {
    return NodeExpressions.mapAll(conditions, condition -> condition.substitute(values));
  }

  /**
   * Changes the conditions of a filter or join; returns the same node if it has none, or they stay.
   */
  public static Plan change(Plan node, UnaryOperator<List<Expr>> change) {
    return switch (node) {
      case Filter filter -> {
        List<Expr> changed = change.apply(filter.conditions());
        yield changed.equals(filter.conditions()) ? node : Filter.of(filter.input(), changed);
      }
      case Join join -> {
        List<Expr> changed = change.apply(join.conditions());
        yield changed.equals(join.conditions()) ? node : join.withConditions(changed);
      }
      default -> node;
    };
  }

  public static boolean readsOnly(Expr expr, Collection<Column> columns) {
    return !expr.contains(part -> part instanceof Column column && !columns.contains(column));
  }

  public static boolean readsAny(Expr expr, Collection<Column> columns) {
    return expr.contains(part -> part instanceof Column column && columns.contains(column));
  }

  /** Whether this is {@code =} or IS NOT DISTINCT FROM. */
  public static boolean isEquality(Expr condition) {
    return condition instanceof Comparison c
        && (c.operator() == Comparison.Operator.EQUAL
            || c.operator() == Comparison.Operator.NOT_DISTINCT);
  }

  /** Whether the collection has this condition, written either way round. */
  public static boolean includes(Collection<Expr> conditions, Expr condition) {
    return conditions.contains(condition)
        || (condition instanceof Comparison c && conditions.contains(c.flipped()));
  }
}
