package dev.dovetail.exec.eval;

import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch with an extra column for each repeated subexpression. Such a column is computed only for
 * the rows that are asked for, and remembers them, so sharing is safe even below a CASE.
 */
final class SharedBatch implements Batch {
  private final int inputColumns;
  private final SharedColumn[] shared;
  private Batch input = new Rows(List.of(), 0);

  SharedBatch(int inputColumns, List<CompiledExpr> exprs, EvalContext context) {
    this.inputColumns = inputColumns;
    this.shared = new SharedColumn[exprs.size()];
    Arrays.setAll(shared, i -> new SharedColumn(exprs.get(i), context));
  }

  Batch over(Batch batch) {
    input = batch;
    for (SharedColumn column : shared) {
      column.whole = null;
      column.started = false;
    }
    return this;
  }

  @Override
  public int rowCount() {
    return input.rowCount();
  }

  @Override
  public int columnCount() {
    return inputColumns + shared.length;
  }

  @Override
  public Vector column(int column) {
    return column < inputColumns ? input.column(column) : shared[column - inputColumns].all();
  }

  @Override
  public void fetch(int column, Selection rows, Vector out) {
    if (column < inputColumns) {
      input.fetch(column, rows, out);
    } else {
      out.gather(shared[column - inputColumns].some(rows), rows.rows(), rows.count());
    }
  }

  private final class SharedColumn {
    private final Evaluator evaluator;
    private final Memo memo;
    private final Selection everyRow = new Selection();
    private @Nullable Vector whole;
    private boolean started;

    SharedColumn(CompiledExpr expr, EvalContext context) {
      evaluator = expr.newEvaluator(context);
      memo = new Memo(expr.shape(), evaluator, context);
    }

    Vector all() {
      if (whole == null) {
        whole =
            started ? some(everyRow.setRange(0, rowCount())) : evaluator.evaluate(SharedBatch.this);
      }
      return whole;
    }

    /** A vector of the batch's length, in which at least these rows are computed. */
    Vector some(Selection rows) {
      if (whole != null) {
        return whole;
      }
      if (!started) {
        memo.forget(rowCount());
        started = true;
      }
      return memo.compute(SharedBatch.this, rows.rows(), rows.count());
    }
  }
}
