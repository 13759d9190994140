package dev.dovetail.exec.lower;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.exec.physical.PairSearch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A join of which only the first few rows of each partition are used. ASOF JOIN and "the latest row
 * before" both become such a plan:
 *
 * <pre>
 *   Filter n &lt;= 1
 *     Window n = row_number() partition by trade.id order by quote.at DESC
 *       Join trade, quote on quote.at &lt;= trade.at
 * </pre>
 *
 * If one input decides the partition and the other the order, a partition's first rows are among
 * the first matches of its rows, and the join may leave out all others. The window still runs.
 */
record MatchLimit(Join join, List<Column> partition, PairSearch.TopMatches top) {
  /** The limit that a filter on a row number or a rank puts on the join beneath, if any. */
  static @Nullable MatchLimit under(Filter filter) {
    if (!(filter.input() instanceof Window window)
        || window.calls().size() != 1
        || window.order().isEmpty()) {
      return null;
    }
    WindowCall call = window.calls().getFirst();
    boolean ranks = call.kind() == WindowCall.Kind.RANK;
    long count =
        filter.conditions().stream()
            .mapToLong(condition -> greatestPassing(call.column(), condition))
            .min()
            .orElse(Long.MAX_VALUE);
    return (ranks || call.kind() == WindowCall.Kind.ROW_NUMBER)
            && count > 0
            && count < Long.MAX_VALUE
        ? find(
            window.input(),
            window.partition(),
            new PairSearch.TopMatches(
                window.order().getFirst(), count, ranks || window.order().size() > 1))
        : null;
  }

  /** A lone MIN or MAX needs only the first row of each group. */
  static @Nullable MatchLimit under(Aggregate aggregate) {
    if (aggregate.calls().size() != 1) {
      return null;
    }
    AggregateCall call = aggregate.calls().getFirst();
    boolean greatest = call.function().name().equals("max");
    return (greatest || call.function().name().equals("min"))
            && call.filter().equals(Literal.TRUE)
            && call.arguments().getFirst() instanceof Column column
        ? find(
            aggregate.input(),
            aggregate.keys(),
            new PairSearch.TopMatches(new SortKey(column, greatest, false), 1, false))
        : null;
  }

  private static long greatestPassing(Column number, Expr condition) {
    if (condition instanceof Comparison(Comparison.Operator operator, Expr left, Literal limit)
        && left.equals(number)
        && limit.value() instanceof Long value) {
      return switch (operator) {
        case EQUAL, LESS_OR_EQUAL -> value;
        case LESS -> value - 1;
        default -> Long.MAX_VALUE;
      };
    }
    return Long.MAX_VALUE;
  }

  private static @Nullable MatchLimit find(
      Plan plan, List<Column> partition, PairSearch.TopMatches top) {
    if (plan instanceof Join join) {
      return new MatchLimit(join, partition, top);
    }
    if (!(plan instanceof Project project)) {
      return null;
    }
    Map<Column, Expr> values = new HashMap<>();
    project.assignments().forEach(each -> values.put(each.column(), each.value()));
    List<Expr> keys = partition.stream().map(key -> values.getOrDefault(key, key)).toList();
    SortKey order = top.order();
    return values.get(order.column()) instanceof Column source
            && keys.stream().noneMatch(Expr::isVolatile)
        ? find(
            project.input(),
            List.copyOf(NodeFactory.plus(Set.of(), keys)),
            new PairSearch.TopMatches(
                new SortKey(source, order.descending(), order.nullsFirst()),
                top.count(),
                top.withTies()))
        : null;
  }

  /** Whether the join can apply the limit, given which of its inputs it builds. */
  boolean suits(boolean buildsLeft) {
    Plan build = buildsLeft ? join.left() : join.right();
    Plan probe = buildsLeft ? join.right() : join.left();
    return (join.kind() == JoinKind.INNER || (join.kind() == JoinKind.LEFT && !buildsLeft))
        && build.output().contains(top.order().column())
        && probe.output().containsAll(partition);
  }
}
