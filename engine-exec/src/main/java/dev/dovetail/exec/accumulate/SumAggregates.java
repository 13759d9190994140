package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.vector.ColumnShape;
import java.util.List;

/** COUNT, SUM and AVG. Exact numbers are added in the {@link SumTable}, and doubles apart. */
final class SumAggregates {
  private static final Accumulator.Factory<DoubleSum> COUNTED = setup -> new DoubleSum(setup, true);
  private static final Accumulator.Factory<DoubleSum> UNCOUNTED =
      setup -> new DoubleSum(setup, false);

  private static final Accumulator.Factory<IntervalSum> INTERVALS = IntervalSum::new;

  private SumAggregates() {}

  static void define(AggregateRegistry registry) {
    registry.implementUnnamed(AggregateFunction.COUNT_ROWS, SumAggregates::count);
    registry.implement(AggregateFunction.COUNT, SumAggregates::count);
    // The binder gives count_if a 1 for each TRUE and a 0 for each FALSE.
    registry.add(AggregateFunction.SUM, List.of("sum", "count_if", "countif"), SumAggregates::sum);
    registry.add(AggregateFunction.AVG, List.of("avg", "mean"), SumAggregates::average);
    registry.implementUnnamed(AggregateFunction.PARTIAL_SUM, ofDoubles(DoubleSum::writePartials));
    registry.implementUnnamed(AggregateFunction.SUM_OF_PARTIALS, ofDoubles(DoubleSum::writeSums));
    registry.implementUnnamed(
        AggregateFunction.AVG_OF_PARTIALS, ofDoubles(DoubleSum::writeAverages));
  }

  private static Aggregates.Planner ofDoubles(Accumulator.Finisher<DoubleSum> finisher) {
    return (aggregates, call) -> aggregates.accumulate(call, COUNTED, finisher);
  }

  private static Aggregates.Output count(Aggregates aggregates, AggregateCall call) {
    int slot = aggregates.countSlot(call);
    return (states, groups, count, out) -> states.sums().writeCounts(slot, groups, count, out);
  }

  /** The terms are counted only if a group may have none, whose sum is NULL. */
  private static Aggregates.Output sum(Aggregates aggregates, AggregateCall call) {
    ColumnShape terms = aggregates.argumentShape(call);
    if (terms.type().equals(SqlType.INTERVAL)) {
      return ofIntervals(aggregates, call, false);
    }
    if (!terms.type().isExact()) {
      return aggregates.accumulate(
          call,
          terms.nullable() || aggregates.hasAccumulator(call, COUNTED) ? COUNTED : UNCOUNTED,
          DoubleSum::writeSums);
    }
    int sumSlot = aggregates.sumSlot(call);
    int countSlot = terms.nullable() ? aggregates.countSlot(call) : -1;
    return (states, groups, count, out) ->
        states.sums().writeSums(sumSlot, countSlot, call.column().type(), groups, count, out);
  }

  private static Aggregates.Output average(Aggregates aggregates, AggregateCall call) {
    if (call.column().type().equals(SqlType.INTERVAL)) {
      return ofIntervals(aggregates, call, true);
    }
    if (!aggregates.argumentShape(call).type().isExact()) {
      return aggregates.accumulate(call, COUNTED, DoubleSum::writeAverages);
    }
    int sumSlot = aggregates.sumSlot(call);
    int countSlot = aggregates.countSlot(call);
    return (states, groups, count, out) ->
        states.sums().writeAverages(sumSlot, countSlot, groups, count, out);
  }

  private static Aggregates.Output ofIntervals(
      Aggregates aggregates, AggregateCall call, boolean averages) {
    return aggregates.accumulate(
        call, INTERVALS, (sums, groups, count, out) -> sums.write(averages, groups, count, out));
  }
}
