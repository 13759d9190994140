package dev.dovetail.core.rewrite;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.ExprCost;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Project;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads and builds projections. */
public final class Projections {
  private Projections() {}

  /** The assignments that define a column. */
  public static List<Project.Assignment> defined(Project project) {
    List<Project.Assignment> defined = new ArrayList<>(project.assignments());
    defined.removeIf(Project.Assignment::isPassThrough);
    return defined;
  }

  /** The value of each column that the projection defines. */
  public static Map<Column, Expr> values(Project project) {
    Map<Column, Expr> values = new LinkedHashMap<>();
    for (Project.Assignment each : defined(project)) {
      values.put(each.column(), each.value());
    }
    return values;
  }

  /** Produces {@code columns}: from {@code values} where it has one, and else from the input. */
  public static Project restore(
      Plan input, List<Column> columns, Map<Column, ? extends Expr> values) {
    List<Project.Assignment> assignments = new ArrayList<>();
    for (Column column : columns) {
      assignments.add(new Project.Assignment(column, column.substitute(values)));
    }
    return new Project(input, assignments);
  }

  /** Each of {@code columns} paired with the source at the same position. */
  public static Map<Column, Column> pair(List<Column> columns, List<Column> sources) {
    Map<Column, Column> pairs = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      pairs.put(columns.get(i), sources.get(i));
    }
    return pairs;
  }

  public static Plan padWithNulls(Plan input, List<Column> columns) {
    return Project.extend(
        input,
        columns.stream()
            .map(column -> new Project.Assignment(column, Literal.nullOf(column.type())))
            .toList());
  }

  public static double cost(Project project) {
    double cost = 0;
    for (Project.Assignment each : project.assignments()) {
      cost += ExprCost.of(each.value());
    }
    return cost;
  }

  public static boolean isVolatile(Plan node) {
    for (Expr expr : NodeExpressions.of(node)) {
      if (expr.isVolatile()) {
        return true;
      }
    }
    return false;
  }
}
