package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A logical operator. Each column is defined by one node and passed up unchanged by others. Row
 * order matters only from a {@link Sort} up through projections, filters and limits.
 */
public sealed interface Plan
    permits Scan,
        Values,
        Filter,
        Project,
        Join,
        DependentJoin,
        Aggregate,
        Window,
        Sort,
        Limit,
        UnionAll,
        RecursiveUnion,
        Series,
        With,
        SharedScan {

  /** The columns produced, without repeats. */
  List<Column> output();

  List<Plan> inputs();

  /** The same operation on other inputs, given in the order of {@link #inputs()}. */
  Plan withInputs(List<Plan> inputs);

  /** Applies {@code change} to each input; returns this instance if none changed. */
  default Plan mapInputs(UnaryOperator<Plan> change) {
    List<Plan> changed = new ArrayList<>();
    boolean same = true;
    for (Plan input : inputs()) {
      changed.add(change.apply(input));
      same &= changed.getLast() == input;
    }
    return same ? this : withInputs(changed);
  }
}
