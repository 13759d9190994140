package dev.dovetail.exec.eval;

import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Selection;

/** One thread's instance of a {@link CompiledFilter}. */
@FunctionalInterface
public interface Selector {
  /** The rows for which the filter is TRUE, ascending. Valid until the next call. */
  Selection select(Batch batch);
}
