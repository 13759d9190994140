package dev.dovetail.exec.pipeline;

import dev.dovetail.exec.vector.Batch;

/** One thread's end of an operator or sink. */
@FunctionalInterface
public interface BatchConsumer {
  /**
   * Takes a batch of at least one row, borrowed until this call returns.
   *
   * @return false if no more rows of the current morsel are wanted
   */
  boolean accept(Batch batch);
}
