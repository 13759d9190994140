package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import java.util.List;

/**
 * A join whose right input may read the left's columns, as if it ran once per left row: a subquery
 * or LATERAL. Never FULL. Decorrelation removes them all; the executor knows none.
 */
public record DependentJoin(Join join) implements Plan {
  @Override
  public List<Column> output() {
    return join.output();
  }

  @Override
  public List<Plan> inputs() {
    return join.inputs();
  }

  @Override
  public Plan withInputs(List<Plan> inputs) {
    return new DependentJoin(join.withInputs(inputs));
  }
}
