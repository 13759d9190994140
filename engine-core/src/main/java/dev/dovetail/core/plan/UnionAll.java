package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import java.util.List;

/**
 * The rows of all inputs. Input {@code i} supplies {@code output.get(c)} from its column {@code
 * inputColumns.get(i).get(c)}, which has the same type. The binder builds UNION, INTERSECT and
 * EXCEPT from this node, DISTINCT, and semi and anti joins.
 */
public record UnionAll(List<Plan> inputs, List<Column> output, List<List<Column>> inputColumns)
    implements Plan {
  public UnionAll {
    inputs = List.copyOf(inputs);
    output = List.copyOf(output);
    inputColumns = List.copyOf(inputColumns);
  }

  @Override
  public Plan withInputs(List<Plan> changed) {
    return new UnionAll(changed, output, inputColumns);
  }
}
