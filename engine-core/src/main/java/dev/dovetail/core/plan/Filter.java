package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import java.util.List;

/** Keeps the rows for which every condition is TRUE. Conditions run in the order listed. */
public record Filter(Plan input, List<Expr> conditions) implements Plan {
  public Filter {
    conditions = List.copyOf(conditions);
  }

  /** The input under these conditions; the input itself if there are none. */
  public static Plan of(Plan input, List<Expr> conditions) {
    return conditions.isEmpty() ? input : new Filter(input, conditions);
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
    return new Filter(inputs.getFirst(), conditions);
  }
}
