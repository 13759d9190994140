package dev.dovetail.exec.operator.project;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Values;
import dev.dovetail.exec.eval.ExprCompiler;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates the rows that a query spells out. */
public final class ValuesRows {
  private ValuesRows() {}

  public static Rows evaluate(Values values, OperatorContext context) {
    ExprCompiler compiler = context.compiler(Layout.EMPTY);
    Rows oneRow = new Rows(List.of(), 1);
    List<Vector> columns = new ArrayList<>();
    for (Column column : values.output()) {
      List<@Nullable Object> cells = new ArrayList<>();
      for (List<Expr> row : values.rows()) {
        context.checkCancelled();
        Expr cell = row.get(columns.size());
        cells.add(
            cell instanceof Literal literal
                ? literal.value()
                : Boxing.get(
                    compiler.compile(cell).newEvaluator(context.forExpressions()).evaluate(oneRow),
                    0,
                    cell.type()));
      }
      Vector vector = new Vector();
      Boxing.fill(vector, cells, column.type());
      columns.add(vector);
    }
    return new Rows(columns, values.rows().size());
  }
}
