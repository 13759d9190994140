package dev.dovetail.exec.eval;

import dev.dovetail.core.expr.ConstantEvaluator;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.List;

/** Folds constants by running them, on one row with no columns. */
public final class ExecutorConstants implements ConstantEvaluator {
  private static final Batch ONE_ROW = new Rows(List.of(), 1);

  private final EvalContext context;

  public ExecutorConstants(EvalContext context) {
    this.context = context;
  }

  @Override
  public Literal evaluate(Expr constant) {
    if (constant instanceof Literal literal) {
      return literal;
    }
    Vector result =
        new NodeCompiler(Layout.EMPTY, true, context)
            .compile(constant)
            .newEvaluator(context)
            .evaluate(ONE_ROW);
    if (result.hasStrings() && result.strings().byteCount() > StringPool.UNCOUNTED_BYTES) {
      // The plan keeps the text as a string.
      context.scratch().reserve(2L * result.strings().byteCount());
    }
    return new Literal(constant.type(), Boxing.get(result, 0, constant.type()));
  }
}
