package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateFunction;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The aggregate functions. To add one, write a sentence in the class of its topic, as {@link
 * AggregateDefinition} shows. It then works with GROUP BY, DISTINCT, FILTER and OVER.
 */
public final class AggregateRegistry {
  private static final AggregateRegistry BUILT_IN =
      new AggregateRegistry(
          List.of(
              SumAggregates::define,
              PickingAggregates::define,
              StatisticalAggregates::define,
              OrderedSetAggregates::define,
              DistinctEstimate::define,
              BitAggregation::define,
              StringAggregation::define));

  private final Map<String, AggregateFunction> byName = new LinkedHashMap<>();
  private final Map<AggregateFunction, Aggregates.Planner> planners = new HashMap<>();

  private AggregateRegistry(List<Consumer<AggregateRegistry>> topics) {
    topics.forEach(topic -> topic.accept(this));
  }

  /** Each function under each of its names. {@code count(*)} has no name of its own. */
  public static Map<String, AggregateFunction> byName() {
    return Collections.unmodifiableMap(BUILT_IN.byName);
  }

  static Aggregates.Planner plannerOf(AggregateFunction function) {
    return Objects.requireNonNull(BUILT_IN.planners.get(function));
  }

  /** Starts the definition of a function. EXPLAIN shows the first of its names. */
  AggregateDefinition aggregate(String... names) {
    return new AggregateDefinition(this, List.of(names));
  }

  /** Implements one of the functions that the optimizer declares. */
  void implement(AggregateFunction function, Aggregates.Planner planner) {
    add(function, List.of(function.name()), planner);
  }

  /** The same, for a function that SQL cannot call by name. */
  void implementUnnamed(AggregateFunction function, Aggregates.Planner planner) {
    add(function, List.of(), planner);
  }

  void add(AggregateFunction function, List<String> names, Aggregates.Planner planner) {
    names.forEach(name -> byName.put(name, function));
    planners.put(function, planner);
  }
}
