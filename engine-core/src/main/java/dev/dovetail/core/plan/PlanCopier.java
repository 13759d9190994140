package dev.dovetail.core.plan;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.IdAllocator;
import java.util.HashMap;
import java.util.Map;

/** Copies a plan with fresh ids, so that the copy and the original can stand in one statement. */
public final class PlanCopier {
  private final IdAllocator ids;
  private final Map<Column, Column> columns = new HashMap<>();
  private final Map<Integer, Integer> sharedIds = new HashMap<>();
  private final ColumnRenaming renaming = new ColumnRenaming(columns);

  public PlanCopier(IdAllocator ids) {
    this.ids = ids;
  }

  /** What the plan reads from outside itself, the copy reads too. */
  public Plan copy(Plan plan) {
    if (plan instanceof With with) {
      int id = ids.nextId();
      sharedIds.put(with.id(), id);
      return new With(id, with.name(), copy(with.definition()), copy(with.body()));
    }
    if (plan instanceof RecursiveUnion recursion) {
      return copyRecursion(recursion);
    }
    Plan node = plan.mapInputs(this::copy);
    if (node instanceof SharedScan scan) {
      node =
          new SharedScan(
              sharedIds.getOrDefault(scan.id(), scan.id()),
              scan.name(),
              scan.output(),
              scan.sources());
    }
    for (Column column : NodeExpressions.columnsDefined(node)) {
      columns.put(column, ids.copyOf(column));
    }
    return renaming.of(node);
  }

  /** The step reads the recursion's id and output, so those are replaced first. */
  private Plan copyRecursion(RecursiveUnion recursion) {
    int id = ids.nextId();
    sharedIds.put(recursion.id(), id);
    recursion.output().forEach(column -> columns.put(column, ids.copyOf(column)));
    return renaming.of(
        new RecursiveUnion(
            id,
            recursion.name(),
            recursion.distinct(),
            recursion.output(),
            copy(recursion.base()),
            recursion.baseColumns(),
            copy(recursion.step()),
            recursion.stepColumns()));
  }

  /** The column of the copy that stands for one of the original. */
  public Column copyOf(Column original) {
    return renaming.of(original);
  }
}
