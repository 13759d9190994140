package dev.dovetail.core.rewrite.subquery;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.plan.ColumnRenaming;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanCopier;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.With;
import java.util.List;
import java.util.Map;

/** The left input of a subquery's join, stored so that it can be read more than once. */
final class SharedInput {
  private static final String NAME = "outer";

  private final List<Column> columns;
  private final PlanCopier copier;
  private final Plan definition;
  private final int id;

  SharedInput(Plan input, IdAllocator ids) {
    // The nodes above know the input's columns by their ids, so the definition takes new ones.
    columns = input.output();
    copier = new PlanCopier(ids);
    definition = copier.copy(input);
    id = ids.nextId();
  }

  /** The one scan that stands in for the input. */
  Plan read() {
    return new SharedScan(id, NAME, columns, NodeExpressions.mapAll(columns, copier::copyOf));
  }

  /** Another scan, of the columns that the map renames. */
  Plan read(Map<Column, Column> names) {
    List<Column> read = columns.stream().filter(names::containsKey).toList();
    return new SharedScan(
        id, NAME, new ColumnRenaming(names).of(read), NodeExpressions.mapAll(read, copier::copyOf));
  }

  Plan defineAbove(Plan readers) {
    return new With(id, NAME, definition, readers);
  }
}
