package dev.dovetail.sql.bind;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns expressions into columns of a plan, for the operators that take only columns. */
final class Projection {
  private static final int LONGEST_NAME = 48;

  private final Plan input;
  private final IdAllocator ids;
  private final Set<Column> available;
  private final Map<Expr, Column> computed = new HashMap<>();
  private final List<Project.Assignment> added = new ArrayList<>();

  Projection(Plan input, IdAllocator ids) {
    this.input = input;
    this.ids = ids;
    available = new HashSet<>(input.output());
  }

  /** A query that outputs these values of the input's rows, under these names. */
  static Query query(Plan input, List<Expr> values, List<String> names, IdAllocator ids) {
    Projection projection = new Projection(input, ids);
    List<Column> columns = new ArrayList<>();
    for (Expr value : values) {
      columns.add(projection.columnOf(value, displayName(names.get(columns.size()))));
    }
    return new Query(projection.plan(), columns, names);
  }

  /** A name for EXPLAIN to show. */
  static String displayName(String text) {
    return text.length() <= LONGEST_NAME ? text : text.substring(0, LONGEST_NAME - 3) + "...";
  }

  Column columnOf(Expr value) {
    return value instanceof Column column
        ? columnOf(column, column.name())
        : columnOf(value, displayName(value.toSql()));
  }

  /**
   * A column of the input is used as it is. A column of an outer query is copied, like any value.
   */
  Column columnOf(Expr value, String name) {
    if (value instanceof Column column && available.contains(column)) {
      return column;
    }
    Column column = computed.get(value);
    if (column == null) {
      column = ids.newColumn(name, value.type());
      added.add(new Project.Assignment(column, value));
      if (!value.isVolatile()) {
        computed.put(value, column);
      }
    }
    return column;
  }

  List<Column> columnsOf(List<? extends Expr> values) {
    return values.stream().map(this::columnOf).toList();
  }

  /** The input with the new columns. */
  Plan plan() {
    return Project.extend(input, added);
  }
}
