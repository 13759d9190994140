package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.type.SqlType;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Declares an aggregate function, in a sentence that ends with the state it keeps and how a result
 * is read from that state:
 *
 * <pre>
 *   registry.aggregate("approx_count_distinct").takes(ANY).returns(SqlType.BIGINT).is(COUNTS)
 *       .accumulates(DistinctEstimate::new, DistinctEstimate::result);
 * </pre>
 *
 * <p>Calls that have the same arguments and the same factory object share one accumulator.
 */
final class AggregateDefinition {
  private final AggregateRegistry registry;
  private final List<String> names;
  private List<AggregateFunction.Parameter> parameters = List.of();
  private UnaryOperator<SqlType> typing = type -> type;
  private Set<AggregateFunction.Property> properties = Set.of();

  AggregateDefinition(AggregateRegistry registry, List<String> names) {
    this.registry = registry;
    this.names = names;
  }

  AggregateDefinition takes(AggregateFunction.Parameter... kinds) {
    parameters = List.of(kinds);
    return this;
  }

  /** Without this, the result has the first argument's type. */
  AggregateDefinition returns(SqlType type) {
    typing = _ -> type;
    return this;
  }

  AggregateDefinition is(AggregateFunction.Property... facts) {
    properties = Set.of(facts);
    return this;
  }

  <A extends Accumulator> void accumulates(
      Accumulator.Factory<A> factory, Accumulator.Finisher<A> finisher) {
    planned((aggregates, call) -> aggregates.accumulate(call, factory, finisher));
  }

  /** For a function whose state depends on the types or shapes of its arguments. */
  void planned(Aggregates.Planner planner) {
    registry.add(
        new AggregateFunction(names.getFirst(), parameters, typing, properties), names, planner);
  }
}
