package dev.dovetail.exec.profile;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** What an operator measures of itself. Threads add to these once per batch, never per row. */
public final class Counters {
  /** Rows received; for a join, on its probe side. Counted by the pipeline. */
  public final LongAdder rowsIn = new LongAdder();

  /** Counted by the pipeline. */
  public final LongAdder rowsOut = new LongAdder();

  /** Rows received on a join's build side. Counted by the pipeline. */
  public final LongAdder rowsBuilt = new LongAdder();

  /**
   * Input rows of either side consumed before the first output; -1 until then. Counted by the
   * pipeline.
   */
  public final AtomicLong rowsBeforeFirstOutput = new AtomicLong(-1);

  /** Time in this operator alone, summed over threads. Counted by the pipeline when profiling. */
  public final LongAdder nanos = new LongAdder();

  /** The rows, groups or keys held in the operator's state, at its largest. */
  public final LongAdder entries = new LongAdder();

  /** Rows with a NULL key: dropped by a join, or grouped together by anything else. */
  public final LongAdder nullKeys = new LongAdder();

  /** Build rows that a join looked at while following chains. */
  public final LongAdder chainSteps = new LongAdder();

  /** Chunks that a scan skipped by their minimum and maximum. */
  public final LongAdder chunksSkipped = new LongAdder();
}
