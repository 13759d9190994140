package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import java.util.List;

/**
 * Reads a {@link With}, or the working table of a {@link RecursiveUnion}. Column {@code
 * output.get(i)} is the definition's {@code sources.get(i)}.
 */
public record SharedScan(int id, String name, List<Column> output, List<Column> sources)
    implements Plan {
  public SharedScan {
    output = List.copyOf(output);
    sources = List.copyOf(sources);
  }

  @Override
  public List<Plan> inputs() {
    return List.of();
  }

  @Override
  public Plan withInputs(List<Plan> inputs) {
    return this;
  }
}
