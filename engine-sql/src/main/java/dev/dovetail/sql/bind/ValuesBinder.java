package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.UnionAll;
import dev.dovetail.core.plan.Values;
import dev.dovetail.sql.parse.ast.ExprNode;
import dev.dovetail.sql.parse.ast.QueryNode;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;

/** Binds VALUES. */
final class ValuesBinder {
  private final Environment environment;
  private final ExpressionBinder binder;
  private final List<List<Expr>> rows = new ArrayList<>();
  private final List<List<Prerequisites.Step>> stepsOfRow = new ArrayList<>();

  ValuesBinder(Environment environment) {
    this.environment = environment;
    binder =
        new ExpressionBinder(environment, Scope.EMPTY, "VALUES", new Prerequisites(environment));
  }

  /** Each column takes the common type of its values. */
  Query bind(QueryNode.Rows node) {
    int width = node.rows().getFirst().size();
    bindRows(node, width, (cell, _) -> binder.bind(cell));
    for (int i = 0; i < width; i++) {
      int column = i;
      Iterator<Expr> unified =
          environment
              .typing()
              .unify(rows.stream().map(row -> row.get(column)).toList(), "VALUES")
              .iterator();
      rows.forEach(row -> row.set(column, unified.next()));
    }
    return query();
  }

  /** For INSERT: each value goes straight to its column's type, whatever the other rows hold. */
  Query bindInto(QueryNode.Rows node, List<TableSchema.Field> fields) {
    bindRows(
        node,
        fields.size(),
        (cell, column) -> Modifications.valueFor(fields.get(column), cell, binder));
    return query();
  }

  private void bindRows(
      QueryNode.Rows node, int width, BiFunction<ExprNode, Integer, Expr> cellBinder) {
    for (List<ExprNode> cells : node.rows()) {
      if (cells.size() != width) {
        throw environment.error(
            ErrorCode.SYNTAX,
            "this row has %d values for %d columns".formatted(cells.size(), width),
            cells.getFirst().at());
      }
      List<Expr> row = new ArrayList<>(width);
      for (ExprNode cell : cells) {
        row.add(cellBinder.apply(cell, row.size()));
      }
      rows.add(row);
      stepsOfRow.add(binder.prerequisites().drain());
    }
  }

  private Query query() {
    List<Column> columns = new ArrayList<>();
    for (Expr value : rows.getFirst()) {
      columns.add(environment.ids().newColumn("column" + (columns.size() + 1), value.type()));
    }
    boolean needsSelects = rows.stream().flatMap(List::stream).anyMatch(this::dependsOnOuterRow);
    return new Query(
        needsSelects ? unionOfRows(columns) : new Values(columns, rows),
        columns,
        columns.stream().map(Column::name).toList());
  }

  /** In a subquery, a value that fails or varies must be computed only as outer rows ask for it. */
  private boolean dependsOnOuterRow(Expr value) {
    return value.contains(Column.class::isInstance)
        || (environment.outer() != null
            && !environment.context().properties().isMovable(environment.typing().tryFold(value)));
  }

  /** Makes each row a SELECT of its own. */
  private Plan unionOfRows(List<Column> columns) {
    List<Plan> branches = new ArrayList<>();
    List<List<Column>> branchColumns = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      Projection projection =
          new Projection(
              binder.prerequisites().attach(Values.singleRow(), stepsOfRow.get(i)),
              environment.ids());
      branchColumns.add(projection.columnsOf(rows.get(i)));
      branches.add(projection.plan());
    }
    return new UnionAll(branches, columns, branchColumns);
  }
}
