package dev.dovetail.exec.eval;

import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** A list of expressions that is ready to run. Threads may share it. */
public final class CompiledProjection {
  private final List<CompiledExpr> outputs;

  /** For each output, the input column that it merely repeats, or -1. */
  private final int[] passedThrough;

  private final int inputColumns;
  private final List<CompiledExpr> shared;
  private final EvalContext context;

  CompiledProjection(
      List<CompiledExpr> outputs,
      int[] passedThrough,
      int inputColumns,
      List<CompiledExpr> shared,
      EvalContext context) {
    this.context = context;
    this.outputs = outputs;
    this.passedThrough = passedThrough;
    this.inputColumns = inputColumns;
    this.shared = shared;
  }

  public List<ColumnShape> shapes() {
    return outputs.stream().map(CompiledExpr::shape).toList();
  }

  public Projector newProjector() {
    return new ProjectedBatch();
  }

  /** Computed columns are evaluated at once; the others are fetched only if someone asks. */
  private final class ProjectedBatch implements Projector, Batch {
    private final SharedBatch sharedBatch = new SharedBatch(inputColumns, shared, context);
    private final Evaluator[] evaluators = new Evaluator[outputs.size()];
    private final Vector[] computed = new Vector[outputs.size()];
    private Batch input = sharedBatch;

    ProjectedBatch() {
      Arrays.setAll(evaluators, i -> outputs.get(i).newEvaluator(context));
    }

    @Override
    public Batch project(Batch batch) {
      input = batch;
      Batch source = shared.isEmpty() ? batch : sharedBatch.over(batch);
      for (int i = 0; i < computed.length; i++) {
        if (passedThrough[i] < 0) {
          computed[i] = evaluators[i].evaluate(source);
        }
      }
      return this;
    }

    @Override
    public int rowCount() {
      return input.rowCount();
    }

    @Override
    public int columnCount() {
      return computed.length;
    }

    @Override
    public Vector column(int column) {
      return passedThrough[column] < 0 ? computed[column] : input.column(passedThrough[column]);
    }

    @Override
    public void fetch(int column, Selection rows, Vector out) {
      if (passedThrough[column] < 0) {
        out.gather(computed[column], rows.rows(), rows.count());
      } else {
        input.fetch(passedThrough[column], rows, out);
      }
    }
  }
}
