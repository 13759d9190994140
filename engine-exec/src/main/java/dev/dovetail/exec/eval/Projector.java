package dev.dovetail.exec.eval;

import dev.dovetail.exec.vector.Batch;

/** One thread's instance of a {@link CompiledProjection}. */
@FunctionalInterface
public interface Projector {
  /** The projected rows. They are valid until the next call, and no longer than the batch. */
  Batch project(Batch batch);
}
