package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** The columns that a correlated plan reads from the queries around it. */
public final class OuterColumns {
  private OuterColumns() {}

  public static Set<Column> of(Plan plan) {
    Set<Column> read = new LinkedHashSet<>();
    Set<Column> defined = new HashSet<>();
    PlanWalk.forEach(
        plan,
        node -> {
          // A shared scan's sources belong to its definition, which lies elsewhere.
          if (!(node instanceof SharedScan)) {
            read.addAll(NodeExpressions.columnsRead(node));
          }
          defined.addAll(NodeExpressions.columnsDefined(node));
        });
    read.removeAll(defined);
    return read;
  }
}
