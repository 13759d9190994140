package dev.dovetail.exec.operator.window;

import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.accumulate.Percentile;
import dev.dovetail.exec.order.ValueOrder;
import dev.dovetail.exec.physical.FrameMethod;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.Objects;

/** Evaluates an aggregate over each row's frame, by its {@link FrameMethod}. */
final class WindowAggregates {
  private WindowAggregates() {}

  static Vector evaluate(WindowCall call, Partitions partitions, List<Vector> arguments) {
    AggregateFunction function = Objects.requireNonNull(call.aggregate());
    List<Frames> pieces = partitions.frames(call.frame());
    // The methods that take one range of rows are not chosen for a frame with EXCLUDE.
    Frames frames = pieces.getFirst();
    FrameMethod fastest = FrameMethod.of(call);
    FrameMethod method =
        fastest.replacesMerging() || partitions.context().settings().fastPaths()
            ? fastest
            : FrameMethod.MERGE_STATES;
    // count(*) counts a column that has no NULL.
    Vector first = arguments.isEmpty() ? new Vector() : arguments.getFirst();
    return switch (method) {
      case MERGE_STATES -> FrameStates.evaluate(call, partitions, pieces);
      case COUNT -> SlidingSum.count(partitions, frames, first);
      case EXACT_SUM -> SlidingSum.sum(partitions, frames, first, typeOf(call), function);
      case MINIMUM, MAXIMUM ->
          SlidingExtreme.evaluate(
              partitions,
              frames,
              first,
              ValueOrder.of(typeOf(call)),
              method == FrameMethod.MAXIMUM);
      case FIRST_PRESENT -> Navigation.nth(partitions, pieces, first, true, _ -> 1);
      case PERCENTILE ->
          SlidingPercentile.evaluate(
              partitions,
              pieces,
              first,
              typeOf(call),
              arguments.size() == 1
                  ? Percentile.MEDIAN
                  : Percentile.of(function, arguments.get(1).doubleAt(0)));
      case MODE ->
          SlidingFrequencies.mode(
              partitions, pieces, first, typeOf(call), function.name().equals("greatest_mode"));
      case DISTINCT_COUNT ->
          SlidingFrequencies.countDistinct(partitions, pieces, first, typeOf(call));
      case JOIN_TEXT -> Navigation.join(partitions, pieces, first, arguments.get(1));
    };
  }

  private static SqlType typeOf(WindowCall call) {
    return call.arguments().getFirst().type();
  }
}
