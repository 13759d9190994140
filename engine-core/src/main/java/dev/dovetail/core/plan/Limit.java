package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import java.util.List;

/** Skips {@code offset} rows, then passes at most {@code count}, which may be {@link #ALL}. */
public record Limit(Plan input, long count, long offset) implements Plan {
  public static final long ALL = Long.MAX_VALUE;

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
    return new Limit(inputs.getFirst(), count, offset);
  }
}
