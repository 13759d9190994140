package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import java.util.List;

/**
 * Evaluates {@code definition} once, for the {@link SharedScan}s of this id within {@code body}.
 */
public record With(int id, String name, Plan definition, Plan body) implements Plan {
  @Override
  public List<Column> output() {
    return body.output();
  }

  @Override
  public List<Plan> inputs() {
    return List.of(definition, body);
  }

  @Override
  public Plan withInputs(List<Plan> inputs) {
    return new With(id, name, inputs.get(0), inputs.get(1));
  }
}
