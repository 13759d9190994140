package dev.dovetail.exec.pipeline;

import dev.dovetail.exec.task.Workers;

/** The end of a pipeline. Several pipelines may feed one sink, one after another. */
public interface Sink {
  /** Called once per thread and pipeline, from that thread. */
  BatchConsumer open(Driver driver);

  /** Whether morsels not yet begun can be skipped, as after a LIMIT is met. */
  default boolean isSatisfied() {
    return false;
  }

  /**
   * Called by a thread whose morsel failed, while others may still be at work. A sink that makes
   * threads wait for earlier morsels must let them go, since that one will never end.
   */
  default void morselFailed(Throwable cause) {}

  /** Called once, after all input. It may use {@link Workers} to finish in parallel. */
  void finish();
}
