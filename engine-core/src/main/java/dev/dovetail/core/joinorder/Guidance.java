package dev.dovetail.core.joinorder;

import dev.dovetail.core.plan.Plan;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/**
 * What a statement tells the join search besides its settings.
 *
 * @param counter runs a plan and returns its number of rows, for {@code true_cardinalities}
 * @param notices hears of each instruction that had no effect
 */
public record Guidance(List<Hint> hints, ToDoubleFunction<Plan> counter, Consumer<String> notices) {
  /** No hints, and no means to run a plan. */
  public static final Guidance NONE = new Guidance(List.of(), _ -> Double.NaN, _ -> {});
}
