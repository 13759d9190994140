package dev.dovetail.sql.session;

import dev.dovetail.core.catalog.Constraint;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.eval.EvalContext;
import dev.dovetail.exec.eval.ExprCompiler;
import dev.dovetail.exec.eval.Selector;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.sql.bind.BoundStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Tests new rows against a table's CHECK constraints, and fails on the first that breaks one. */
final class RowChecker implements Consumer<Batch> {
  private final TableSchema schema;
  private final BoundStatement.RowChecks bound;
  private final List<Selector> violators;
  private final EvalContext context;

  RowChecker(
      TableSchema schema, BoundStatement.RowChecks bound, Settings settings, EvalContext context) {
    this.schema = schema;
    this.bound = bound;
    this.context = context;
    ExprCompiler compiler = new ExprCompiler(Layout.ofTypes(bound.columns()), settings, context);
    violators =
        bound.violations().stream()
            .map(condition -> compiler.compileFilter(List.of(condition)).newSelector())
            .toList();
  }

  @Override
  public void accept(Batch rows) {
    context.cancellation().check();
    for (int i = 0; i < violators.size(); i++) {
      Selection failing = violators.get(i).select(rows);
      if (failing.count() > 0) {
        Constraint.Check check = bound.checks().get(i);
        throw new SqlException(
            ErrorCode.CHECK_VIOLATION,
            "a row (%s) violates the constraint \"%s\" of table \"%s\": CHECK (%s)"
                .formatted(
                    valuesRead(bound.violations().get(i), rows, failing.rows()[0]),
                    check.name(),
                    schema.name(),
                    check.condition()));
      }
    }
  }

  private String valuesRead(Expr condition, Batch rows, int row) {
    List<String> values = new ArrayList<>();
    for (int i = 0; i < bound.columns().size(); i++) {
      Column column = bound.columns().get(i);
      if (condition.columns().contains(column)) {
        values.add(
            column.name()
                + " = "
                + new Literal(column.type(), Boxing.get(rows.column(i), row, column.type()))
                    .toSql());
      }
    }
    return String.join(", ", values);
  }
}
