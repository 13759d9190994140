package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import java.util.List;

/** Orders the rows. Ties keep no promised order. */
public record Sort(Plan input, List<SortKey> keys) implements Plan {
  public Sort {
    keys = List.copyOf(keys);
  }

  @Override
  public List<Column> output() {
    return input.output();
  }

  @Override
  public List<Plan> inputs() {
    return List.of(input);
  }

  @Override
  public Plan withInputs(List<Plan> inputs) {
    return new Sort(inputs.getFirst(), keys);
  }
}
