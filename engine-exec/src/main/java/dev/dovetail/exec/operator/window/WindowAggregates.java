package dev.dovetail.exec.operator.window;

import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.type.SqlType;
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
    Frames frames = partitions.frames(call.frame());
    // Merging the states of a holistic function takes time in proportion to the frame's width.
    boolean fast =
        function.has(AggregateFunction.Property.HOLISTIC)
            || partitions.context().settings().fastPaths();
    FrameMethod method = fast ? FrameMethod.of(call) : FrameMethod.MERGE_STATES;
    // count(*) counts a column that has no NULL.
    Vector first = arguments.isEmpty() ? new Vector() : arguments.getFirst();
    return switch (method) {
      case MERGE_STATES -> FrameStates.evaluate(call, partitions, frames);
      case COUNT -> SlidingSum.count(partitions, frames, first);
      case EXACT_SUM -> SlidingSum.sum(partitions, frames, first, typeOf(call), function);
      case MINIMUM, MAXIMUM ->
          SlidingExtreme.evaluate(
              partitions,
              frames,
              first,
              ValueOrder.of(typeOf(call)),
              method == FrameMethod.MAXIMUM);
      case FIRST_PRESENT -> Navigation.firstPresent(partitions, frames, first);
      case MEDIAN -> SlidingMedian.evaluate(partitions, frames, first);
      case JOIN_TEXT -> Navigation.join(partitions, frames, first, arguments.get(1));
    };
  }

  private static SqlType typeOf(WindowCall call) {
    return call.arguments().getFirst().type();
  }
}
