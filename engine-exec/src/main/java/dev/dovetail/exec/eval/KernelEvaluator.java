package dev.dovetail.exec.eval;

import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Vector;
import java.util.List;

/** Evaluates the arguments of a {@link Kernel}, then runs it. */
final class KernelEvaluator implements Evaluator {
  private final Evaluator[] evaluators;
  private final Vector[] arguments;
  private final Kernel kernel;
  private final boolean strict;
  private final Vector out = new Vector();

  KernelEvaluator(EvalContext context, List<CompiledExpr> compiled, Kernel kernel, boolean strict) {
    this.evaluators = new Evaluator[compiled.size()];
    this.arguments = new Vector[compiled.size()];
    this.kernel = kernel;
    this.strict = strict;
    out.countTextAgainst(context.scratch());
    for (int i = 0; i < evaluators.length; i++) {
      evaluators[i] = compiled.get(i).newEvaluator(context);
    }
  }

  @Override
  public Vector evaluate(Batch batch) {
    int count = batch.rowCount();
    out.reset(count);
    for (int i = 0; i < evaluators.length; i++) {
      arguments[i] = evaluators[i].evaluate(batch);
      if (strict) {
        out.addNullsOf(arguments[i], count);
        arguments[i].prefetchText(count);
      }
    }
    kernel.apply(arguments, count, out);
    return out;
  }
}
