package dev.dovetail.exec.physical;

import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.WindowFrame;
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
  PERCENTILE,
  MODE,
  DISTINCT_COUNT,
  JOIN_TEXT;

  /** The fastest method for a call of an aggregate. */
  public static FrameMethod of(WindowCall call) {
    FrameMethod method = ofFunction(call);
    return call.frame().exclusion() == WindowFrame.Exclusion.NO_OTHERS || method.replacesMerging()
        ? method
        : MERGE_STATES;
  }

  /**
   * Whether the function's states are so large that merging them for each row would be too slow.
   */
  public boolean replacesMerging() {
    return this == PERCENTILE || this == MODE || this == DISTINCT_COUNT || this == JOIN_TEXT;
  }

  private static FrameMethod ofFunction(WindowCall call) {
    return switch (Objects.requireNonNull(call.aggregate()).name()) {
      case "count" -> COUNT;
      case "sum", "avg" -> call.arguments().getFirst().type().isExact() ? EXACT_SUM : MERGE_STATES;
      case "min", "bool_and" -> MINIMUM;
      case "max", "bool_or" -> MAXIMUM;
      case "any_value" -> FIRST_PRESENT;
      case "median", "quantile_cont", "quantile_disc", "percentile_disc" -> PERCENTILE;
      case "mode", "greatest_mode" -> MODE;
      case "count_distinct", "approx_count_distinct" -> DISTINCT_COUNT;
      case "string_agg" -> JOIN_TEXT;
      default -> MERGE_STATES;
    };
  }
}
