package dev.dovetail.core.rewrite.subquery;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.RecursiveUnion;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.Projections;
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

  private boolean isVolatile;

  Correlation(Join join) {
    available = new HashSet<>(join.left().output());
    if (survey(join.right(), false) && PlanWalk.contains(join.right(), Projections::isVolatile)) {
      survey(join.right(), true);
    }
  }

  /** Whether the subquery is correlated and calls a volatile function anew for each outer row. */
  boolean isVolatile() {
    return isVolatile;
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

  /** Where {@code rerun}, a volatile node depends on the outer row as if it read it. */
  private boolean survey(Plan node, boolean rerun) {
    boolean depends = node instanceof SharedScan scan && reachedDefinitions.contains(scan.id());
    for (Plan input : node.inputs()) {
      depends |= survey(input, rerun && !runsOnce(input, node));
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
    if (rerun && Projections.isVolatile(node)) {
      isVolatile = true;
      depends = true;
    }
    // If either input depends on the binding, so does the working table that the step reads.
    if (depends
        && node instanceof RecursiveUnion recursion
        && reachedDefinitions.add(recursion.id())) {
      survey(recursion.step(), rerun);
    }
    if (depends) {
      reached.add(node);
    }
    return depends;
  }

  /** Whether the input is an inner subquery that is not correlated, and so has read no domain. */
  private boolean runsOnce(Plan input, Plan node) {
    Plan parent = node instanceof DependentJoin dependent ? dependent.join() : node;
    return parent instanceof Join join
        && (join.kind() == JoinKind.SINGLE || join.kind() == JoinKind.MARK)
        && input == join.right()
        && !reaches(input)
        && !PlanWalk.contains(input, SharedScan.class::isInstance);
  }
}
