package dev.dovetail.exec.physical;

import dev.dovetail.core.plan.WindowCall;
import java.util.Objects;

/**
 * How an aggregate is evaluated over a window's frames. Merging states serves any function. The
 * others are fast paths, which slide along the rows with less work or less memory.
 */
public enum FrameMethod {
  MERGE_STATES,
  COUNT,
  EXACT_SUM,
  MINIMUM,
  MAXIMUM,
  FIRST_PRESENT,
  MEDIAN,
  JOIN_TEXT;

  /** The fastest method for a call of an aggregate. */
  public static FrameMethod of(WindowCall call) {
    return switch (Objects.requireNonNull(call.aggregate()).name()) {
      case "count" -> COUNT;
      case "sum", "avg" -> call.arguments().getFirst().type().isExact() ? EXACT_SUM : MERGE_STATES;
      case "min", "bool_and" -> MINIMUM;
      case "max", "bool_or" -> MAXIMUM;
      case "any_value" -> FIRST_PRESENT;
      case "median" -> MEDIAN;
      case "string_agg" -> JOIN_TEXT;
      default -> MERGE_STATES;
    };
  }
}
