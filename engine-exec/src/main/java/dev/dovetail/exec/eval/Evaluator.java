package dev.dovetail.exec.eval;

import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Vector;

/** One thread's instance of a {@link CompiledExpr}. */
@FunctionalInterface
public interface Evaluator {
  /** The value of each row. It is valid until the next call, and no longer than the batch. */
  Vector evaluate(Batch batch);
}
