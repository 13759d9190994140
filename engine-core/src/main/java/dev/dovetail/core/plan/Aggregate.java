package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import java.util.ArrayList;
import java.util.List;

/**
 * One row per distinct key, NULLs being equal; with no keys, exactly one row. The keys are input
 * columns passed through. With no calls, this is DISTINCT.
 */
public record Aggregate(Plan input, List<Column> keys, List<AggregateCall> calls) implements Plan {
  public Aggregate {
    keys = List.copyOf(keys);
    calls = List.copyOf(calls);
  }

  @Override
  public List<Column> output() {
    List<Column> output = new ArrayList<>(keys);
    for (AggregateCall call : calls) {
      output.add(call.column());
    }
    return output;
  }

  @Override
  public List<Plan> inputs() {
    return List.of(input);
  }

  @Override
  public Plan withInputs(List<Plan> inputs) {
    return new Aggregate(inputs.getFirst(), keys, calls);
  }
}
