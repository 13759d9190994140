package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import java.util.List;

/** Rows written out as expressions that read no column and have the output's types. */
public record Values(List<Column> output, List<List<Expr>> rows) implements Plan {
  public Values {
    output = List.copyOf(output);
    rows = List.copyOf(rows);
  }

  /** One row of no columns: what a SELECT without FROM reads. */
  public static Values singleRow() {
    return new Values(List.of(), List.of(List.of()));
  }

  public static Values empty(List<Column> output) {
    return new Values(output, List.of());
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
