package dev.dovetail.exec.pipeline;

import java.util.function.IntConsumer;

/** The start of a pipeline. It is asked nothing until the pipelines it depends on have finished. */
public interface Source {
  /** The morsels, numbered from 0, hold the rows in their order if they have one. */
  int morselCount();

  /** Returns one thread's reader, which pushes the morsel with the given number to {@code out}. */
  IntConsumer open(Driver driver, BatchConsumer out);
}
