package dev.dovetail.core.rewrite.subquery;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.rewrite.Conditions;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Which columns of a dependent join's left input its right input reads, and where. */
final class Correlation {
  private final Set<Column> available;
  private final Set<Column> read = new LinkedHashSet<>();
  private final Set<Plan> reached = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Integer> reachedDefinitions = new HashSet<>();

  Correlation(Join join) {
    available = new HashSet<>(join.left().output());
    survey(join.right());
  }

  /** The outer columns. One combination of their values is a <em>binding</em>. */
  List<Column> columns() {
    return List.copyOf(read);
  }

  /** Whether the rows of this part of the right input depend on the binding. */
  boolean reaches(Plan plan) {
    return reached.contains(plan);
  }

  boolean isReadBy(Expr expr) {
    return Conditions.readsAny(expr, read);
  }

  /** Whether the node's own expressions read an outer column. */
  boolean isReadBy(Plan node) {
    return NodeExpressions.of(node).stream().anyMatch(this::isReadBy);
  }

  private boolean survey(Plan node) {
    boolean depends = node instanceof SharedScan scan && reachedDefinitions.contains(scan.id());
    for (Plan input : node.inputs()) {
      depends |= survey(input);
      if (depends && node instanceof With with && input == with.definition()) {
        reachedDefinitions.add(with.id());
      }
    }
    for (Column column : NodeExpressions.columnsRead(node)) {
      if (available.contains(column)) {
        read.add(column);
        depends = true;
      }
    }
    if (depends) {
      reached.add(node);
    }
    return depends;
  }
}
