package dev.dovetail.exec.accumulate;

import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction.Parameter;
import dev.dovetail.core.plan.AggregateFunction.Property;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.ColumnShape;
import java.util.List;

/** Percentiles and modes, which depend on all of a group's values in sorted order. */
final class OrderedSetAggregates {
  private static final Accumulator.Factory<ValueLists> LONGS = ValueLists::new;
  private static final Accumulator.Factory<RowLists> ROWS = RowLists::new;

  private OrderedSetAggregates() {}

  static void define(AggregateRegistry registry) {
    percentile(registry.aggregate("median").takes(Parameter.CONTINUOUS));
    percentile(
        registry
            .aggregate("quantile_cont", "percentile_cont")
            .takes(Parameter.CONTINUOUS, Parameter.FRACTION));
    percentile(
        registry
            .aggregate("quantile_disc", "quantile", "approx_quantile")
            .takes(Parameter.ANY, Parameter.FRACTION));
    percentile(registry.aggregate("percentile_disc").takes(Parameter.ANY, Parameter.FRACTION));
    registry.aggregate("mode").takes(Parameter.ANY).is(Property.HOLISTIC).planned(mode(-1));
    registry.aggregate("greatest_mode").takes(Parameter.ANY).is(Property.HOLISTIC).planned(mode(1));
  }

  private static void percentile(AggregateDefinition definition) {
    definition.is(Property.HOLISTIC).planned(OrderedSetAggregates::planPercentile);
  }

  private static Aggregates.Output planPercentile(Aggregates aggregates, AggregateCall call) {
    Percentile percentile =
        call.arguments().size() > 1
                && call.arguments().getLast() instanceof Literal(_, Double fraction)
            ? Percentile.of(call.function(), fraction)
            : Percentile.MEDIAN;
    // Without their fractions, all percentiles of one argument share its lists.
    AggregateCall values =
        new AggregateCall(
            call.column(),
            call.function(),
            call.arguments().subList(0, 1),
            false,
            call.filter(),
            List.of());
    SqlType type = call.column().type();
    if (fitsLong(aggregates, call) && !type.isText()) {
      return aggregates.accumulate(
          values,
          LONGS,
          (lists, groups, count, out) -> lists.writePercentiles(percentile, groups, count, out));
    }
    return aggregates.accumulate(
        values,
        ROWS,
        (lists, groups, count, out) ->
            lists.write(
                sorted -> percentileOf(sorted, percentile, lists, type), groups, count, out));
  }

  private static Object percentileOf(
      List<RowLists.Entry> sorted, Percentile percentile, RowLists lists, SqlType type) {
    int size = sorted.size();
    return percentile.between(
        lists.valueOf(sorted.get(percentile.firstRank(size))),
        lists.valueOf(sorted.get(percentile.secondRank(size))),
        size,
        type);
  }

  /**
   * Of equally frequent values, the greatest wins if {@code direction} is 1, and the least if -1.
   */
  private static Aggregates.Planner mode(int direction) {
    return (aggregates, call) ->
        fitsLong(aggregates, call)
            ? aggregates.accumulate(
                call,
                LONGS,
                (lists, groups, count, out) -> lists.writeModes(direction, groups, count, out))
            : aggregates.accumulate(
                call,
                ROWS,
                (lists, groups, count, out) ->
                    lists.write(
                        sorted -> firstMode(direction > 0 ? sorted.reversed() : sorted, lists),
                        groups,
                        count,
                        out));
  }

  private static Object firstMode(List<RowLists.Entry> sorted, RowLists lists) {
    int mode = 0;
    int longestRun = 0;
    for (int start = 0, end = 0; start < sorted.size(); start = end) {
      while (end < sorted.size() && lists.areTied(sorted.get(start), sorted.get(end))) {
        end++;
      }
      if (end - start > longestRun) {
        mode = start;
        longestRun = end - start;
      }
    }
    return lists.valueOf(sorted.get(mode));
  }

  /** Text fits as the codes of its dictionary, which tell equal values but not their order. */
  private static boolean fitsLong(Aggregates aggregates, AggregateCall call) {
    ColumnShape shape = aggregates.argumentShape(call);
    return aggregates.fastPaths()
        && (shape.type().isText()
            ? shape.dictionary() != null
            : shape.type().isFloating() || shape.range() != null);
  }
}
