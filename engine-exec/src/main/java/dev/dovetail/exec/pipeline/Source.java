package dev.dovetail.exec.pipeline;

import java.util.function.IntConsumer;

/** The start of a pipeline. It is asked nothing until the pipelines it depends on have finished. */
public interface Source {
  /** The morsels, numbered from 0, hold the rows in their order if they have one. */
  int morselCount();

  /** Returns one thread's reader, which pushes the morsel with the given number to {@code out}. */
  IntConsumer open(Driver driver, BatchConsumer out);

  /**
   * Called when all morsels have been read, and while none is being read. A source that makes its
   * rows in instalments returns true if it has new morsels, which are again numbered from 0.
   */
  default boolean refill() {
    return false;
  }

  /** Whether to start with the last morsel. Only for a sink that takes them in any order. */
  default boolean runsBackwards() {
    return false;
  }
}
