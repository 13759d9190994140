package dev.dovetail.core.estimate;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.With;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What has been decided about some nodes of a plan, in place of the estimator's opinion: their
 * rows, and the input that a join builds on. Hints and counted rows arrive here.
 *
 * <p>Later passes rebuild every node, so a node is recognised by the tables beneath it. Its rows
 * are kept as a factor on the estimate, which stays right if a pass then shrinks one of its inputs.
 */
public final class Overrides {
  /**
   * @param steps how many nodes that change the number of rows lie above the topmost join or table
   */
  private record Place(Set<Object> tables, int steps) {}

  private final Map<Column, Object> tableOfColumn = new HashMap<>();
  private final Map<Place, Double> factors = new HashMap<>();
  private final Map<Place, Set<Object>> builtTables = new HashMap<>();

  Overrides() {}

  /** Makes the join build its hash table on the given one of its inputs. */
  public void buildOn(Join join, Plan input) {
    builtTables.put(placeOf(join), placeOf(input).tables());
  }

  /** Whether the join is to build on its left input; empty if that has not been decided. */
  public Optional<Boolean> buildsLeft(Join join) {
    return builtTables.isEmpty()
        ? Optional.empty()
        : Optional.ofNullable(builtTables.get(placeOf(join)))
            .map(placeOf(join.left()).tables()::equals);
  }

  void scale(Plan plan, double factor) {
    factors.merge(placeOf(plan), factor, (a, b) -> a * b);
  }

  double factorOf(Plan plan) {
    return factors.isEmpty() || keepsRowCount(plan) ? 1 : factors.getOrDefault(placeOf(plan), 1.0);
  }

  static boolean keepsRowCount(Plan plan) {
    return plan instanceof Project
        || plan instanceof Sort
        || plan instanceof Window
        || plan instanceof With;
  }

  private Place placeOf(Plan plan) {
    int steps = 0;
    for (Plan node = plan; node.inputs().size() == 1; node = node.inputs().getFirst()) {
      steps += keepsRowCount(node) ? 0 : 1;
    }
    Set<Object> tables = new HashSet<>();
    PlanWalk.forEach(
        plan,
        node -> {
          if (node.inputs().isEmpty()) {
            tables.add(identify(node));
          }
        });
    return new Place(tables, steps);
  }

  /** A table may lose columns, but it never gains one. So any that it still has identifies it. */
  private Object identify(Plan table) {
    if (table.output().isEmpty()) {
      return table;
    }
    Object identity = tableOfColumn.computeIfAbsent(table.output().getFirst(), first -> first);
    table.output().forEach(column -> tableOfColumn.put(column, identity));
    return identity;
  }
}
