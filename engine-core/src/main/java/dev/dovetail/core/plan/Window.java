package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import java.util.List;
import java.util.stream.Stream;

/** Adds a column per call to each row. All the calls share one partitioning and order. */
public record Window(
    Plan input, List<Column> partition, List<SortKey> order, List<WindowCall> calls)
    implements Plan {
  public Window {
    partition = List.copyOf(partition);
    order = List.copyOf(order);
    calls = List.copyOf(calls);
  }

  @Override
  public List<Column> output() {
    return Stream.concat(input.output().stream(), calls.stream().map(WindowCall::column)).toList();
  }

  @Override
  public List<Plan> inputs() {
    return List.of(input);
  }

  @Override
  public Plan withInputs(List<Plan> inputs) {
    return new Window(inputs.getFirst(), partition, order, calls);
  }
}
