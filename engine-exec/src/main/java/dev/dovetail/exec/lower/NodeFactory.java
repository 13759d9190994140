package dev.dovetail.exec.lower;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.physical.PhysicalNode;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Numbers physical nodes, and makes the columns that only a physical plan has. */
final class NodeFactory {
  private int nextNodeId;

  // Negative, so that they cannot collide with the logical plan's.
  private int nextColumnId = -1;

  PhysicalNode.Header header(double estimatedRows, List<Column> output) {
    return new PhysicalNode.Header(nextNodeId++, estimatedRows, output);
  }

  Column newColumn(String name, SqlType type) {
    return new Column(nextColumnId--, "", name, type);
  }

  /**
   * The column that will hold the expression; new ones are added to {@code computed}, once each.
   */
  Column columnFor(Expr expr, List<Project.Assignment> computed) {
    if (expr instanceof Column column) {
      return column;
    }
    for (Project.Assignment assignment : computed) {
      if (assignment.value().equals(expr) && !expr.isVolatile()) {
        return assignment.column();
      }
    }
    computed.add(new Project.Assignment(newColumn(expr.toSql(), expr.type()), expr));
    return computed.getLast().column();
  }

  /** The input's columns that are {@code kept}, and then the computed ones. */
  PhysicalNode extend(PhysicalNode input, Set<Column> kept, List<Project.Assignment> computed) {
    if (computed.isEmpty()) {
      return input;
    }
    List<Project.Assignment> assignments =
        Stream.concat(
                input.output().stream().filter(kept::contains).map(Project.Assignment::passThrough),
                computed.stream())
            .toList();
    return new PhysicalNode.Project(
        header(
            input.header().estimatedRows(),
            assignments.stream().map(Project.Assignment::column).toList()),
        input,
        assignments);
  }

  /** The given columns, and those that the expressions read. */
  static Set<Column> plus(Set<Column> columns, Collection<? extends Expr> exprs) {
    Set<Column> all = new HashSet<>(columns);
    exprs.forEach(expr -> expr.collectColumns(all));
    return all;
  }
}
