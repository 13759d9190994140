package dev.dovetail.sql.session;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.exec.format.FileTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query that only shows some first rows of one table, as {@code SELECT * FROM 'big.csv' LIMIT 5}
 * does. Which rows those are cannot depend on the columns' types, so the rest of a file need not be
 * read to confirm them. A condition on anything but text can: {@code code = '007'} finds 7 in a
 * column of numbers.
 *
 * @param rowsRead how many of the table's first rows it needs, at most
 */
record Peek(long rowsRead) {
  /** Null if the plan does more. */
  static @Nullable Peek of(Plan plan) {
    List<Limit> limits = new ArrayList<>();
    boolean filtered = false;
    for (Plan node = plan; !(node instanceof Scan); node = node.inputs().getFirst()) {
      switch (node) {
        case Limit each when each.count() != Limit.ALL -> limits.add(each);
        case Project project when onlyRenames(project) -> {}
        case Filter filter when readsOnlyText(filter) -> filtered = true;
        default -> {
          return null;
        }
      }
    }
    if (limits.size() != 1) {
      return null;
    }
    long rows = limits.getFirst().count() + limits.getFirst().offset();
    return new Peek(filtered || rows < 0 ? Limit.ALL : rows);
  }

  private static boolean onlyRenames(Project project) {
    return project.assignments().stream().allMatch(column -> column.value() instanceof Column);
  }

  private static boolean readsOnlyText(Filter filter) {
    return filter.conditions().stream()
        .flatMap(condition -> condition.columns().stream())
        .allMatch(column -> isSurelyText(column, filter.input()));
  }

  private static boolean isSurelyText(Column column, Plan source) {
    return switch (source) {
      case Scan scan ->
          scan.table() instanceof FileTable file && file.isSurelyText(scan.ordinalOf(column));
      case Project project ->
          project.assignments().get(project.output().indexOf(column)).value() instanceof Column from
              && isSurelyText(from, project.input());
      case Filter _, Limit _ -> isSurelyText(column, source.inputs().getFirst());
      default -> false;
    };
  }
}
