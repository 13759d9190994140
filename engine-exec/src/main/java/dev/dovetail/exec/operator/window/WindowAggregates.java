package dev.dovetail.exec.operator.window;

import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.order.ValueOrder;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how an aggregate is evaluated over frames. {@link FrameStates} serves any function. A few
 * have a fast path, which slides along the rows with less work or less memory.
 */
public final class WindowAggregates {
  private interface FastPath {
    Vector evaluate(Partitions partitions, Frames frames, List<Vector> arguments);
  }

  private WindowAggregates() {}

  /** Whether the call is of an aggregate that has no fast path. */
  public static boolean mergesStates(WindowCall call) {
    return call.aggregate() != null && fastPath(call) == null;
  }

  static Vector evaluate(WindowCall call, Partitions partitions, List<Vector> arguments) {
    Frames frames = partitions.frames(call.frame());
    FastPath fast = fastPath(call);
    // Merging the states of a holistic function takes time in proportion to the frame's width.
    boolean holistic =
        Objects.requireNonNull(call.aggregate()).has(AggregateFunction.Property.HOLISTIC);
    return fast != null && (holistic || partitions.context().settings().fastPaths())
        ? fast.evaluate(partitions, frames, arguments)
        : FrameStates.evaluate(call, partitions, frames);
  }

  private static @Nullable FastPath fastPath(WindowCall call) {
    AggregateFunction function = Objects.requireNonNull(call.aggregate());
    if (call.arguments().isEmpty()) {
      // count(*) counts a column that has no NULL.
      return (partitions, frames, _) -> SlidingSum.count(partitions, frames, new Vector());
    }
    SqlType type = call.arguments().getFirst().type();
    return switch (function.name()) {
      case "count" ->
          (partitions, frames, arguments) ->
              SlidingSum.count(partitions, frames, arguments.getFirst());
      case "sum", "avg" ->
          type.isExact()
              ? (partitions, frames, arguments) ->
                  SlidingSum.sum(partitions, frames, arguments.getFirst(), type, function)
              : null;
      case "min", "bool_and" -> extreme(type, false);
      case "max", "bool_or" -> extreme(type, true);
      case "any_value" ->
          (partitions, frames, arguments) ->
              Navigation.firstPresent(partitions, frames, arguments.getFirst());
      case "median" ->
          (partitions, frames, arguments) ->
              SlidingMedian.evaluate(partitions, frames, arguments.getFirst());
      case "string_agg" ->
          (partitions, frames, arguments) ->
              Navigation.join(partitions, frames, arguments.getFirst(), arguments.get(1));
      default -> null;
    };
  }

  private static FastPath extreme(SqlType type, boolean maximum) {
    return (partitions, frames, arguments) ->
        SlidingExtreme.evaluate(
            partitions, frames, arguments.getFirst(), ValueOrder.of(type), maximum);
  }
}
