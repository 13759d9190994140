package dev.dovetail.core.rewrite.aggregate;

import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.ColumnRenaming;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Fetches text after a top-N rather than carrying it through the joins and the grouping beneath. To
 * name the ten best customers, rank the customer numbers, and then look up ten names.
 *
 * <p>It applies to the ANY_VALUE calls that {@link ReduceGroupingKeys} leaves, when they read a
 * table whose unique column is a grouping key: each group then has one row of that table, which a
 * second scan finds again. The join is outer, since a join beneath may have padded the key with
 * NULL.
 */
public final class FetchLate {
  private static final double LEAST_GROUPS_PER_ROW_KEPT = 100;

  /** Carrying a group's text costs about as much as testing the keys of this many rows. */
  private static final double ROWS_SCANNED_PER_GROUP = 50;

  private FetchLate() {}

  public static Plan apply(Plan plan, RewriteContext context) {
    CardinalityEstimator estimator = context.estimator();
    return PlanWalk.bottomUp(
        plan,
        node ->
            node instanceof Limit limit
                    && limit.input() instanceof Sort sort
                    && groupingOf(sort.input()) instanceof Aggregate grouping
                ? rewrite(limit, sort, grouping, estimator.rows(grouping), context.ids())
                : node);
  }

  private static @Nullable Aggregate groupingOf(Plan plan) {
    return switch (plan) {
      case Aggregate aggregate -> aggregate;
      case Filter _, Project _ -> groupingOf(plan.inputs().getFirst());
      default -> null;
    };
  }

  private static Plan rewrite(
      Limit limit, Sort sort, Aggregate grouping, double groups, IdAllocator ids) {
    if (groups < LEAST_GROUPS_PER_ROW_KEPT * limit.count()) {
      return limit;
    }
    List<Scan> scans = new ArrayList<>();
    PlanWalk.forEach(
        grouping,
        node -> {
          if (node instanceof Scan scan
              && scan.table().rowCount() <= ROWS_SCANNED_PER_GROUP * groups) {
            scans.add(scan);
          }
        });
    Map<Column, Column> unused = new HashMap<>();
    Map<Column, Scan> lookups = new LinkedHashMap<>();
    for (Scan scan : scans) {
      Column key = uniqueKey(scan, grouping, limit);
      Map<Column, Integer> carried = carriedOrdinals(scan, grouping, sort);
      if (key != null && carried.keySet().stream().anyMatch(column -> column.type().isText())) {
        carried.keySet().forEach(column -> unused.put(column, ids.copyOf(column)));
        carried.put(ids.copyOf(key), scan.ordinalOf(key));
        lookups.put(
            key,
            new Scan(
                scan.table(),
                scan.alias(),
                List.copyOf(carried.keySet()),
                List.copyOf(carried.values())));
      }
    }
    if (lookups.isEmpty()) {
      return limit;
    }
    // The lookups take over the columns' ids. Under new ones, nothing reads the calls, and pruning
    // drops them.
    Plan joined = PlanWalk.bottomUp(limit, new ColumnRenaming(unused)::of);
    for (Map.Entry<Column, Scan> lookup : lookups.entrySet()) {
      Expr sameRow =
          new Comparison(
              Comparison.Operator.EQUAL, lookup.getKey(), lookup.getValue().output().getLast());
      joined = new Join(JoinKind.LEFT, joined, lookup.getValue(), List.of(sameRow));
    }
    return Projections.restore(new Sort(joined, sort.keys()), limit.output(), Map.of());
  }

  private static @Nullable Column uniqueKey(Scan scan, Aggregate grouping, Limit limit) {
    return grouping.keys().stream()
        .filter(key -> scan.output().contains(key) && limit.output().contains(key))
        .filter(key -> scan.statisticsOf(key).unique() && scan.statisticsOf(key).nullCount() == 0)
        .findFirst()
        .orElse(null);
  }

  /**
   * The sort's columns that only carry a column of the scan, with that column's place in the table.
   */
  private static Map<Column, Integer> carriedOrdinals(Scan scan, Aggregate grouping, Sort sort) {
    Map<Column, Integer> carried = new LinkedHashMap<>();
    for (AggregateCall call : grouping.calls()) {
      if (call.function() == AggregateFunction.ANY_VALUE
          && call.filter().equals(Literal.TRUE)
          && call.arguments().getFirst() instanceof Column source
          && scan.output().contains(source)
          && sort.output().contains(call.column())
          && sort.keys().stream().noneMatch(key -> key.column().equals(call.column()))) {
        carried.put(call.column(), scan.ordinalOf(source));
      }
    }
    return carried;
  }
}
