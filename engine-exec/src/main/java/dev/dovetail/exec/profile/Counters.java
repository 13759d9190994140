package dev.dovetail.exec.profile;

import dev.dovetail.exec.vector.Batch;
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

  /** Rows that arrived with a NULL key. A join counts both its sides, and only when profiling. */
  public final LongAdder nullKeys = new LongAdder();

  /** Those of {@link #nullKeys} that arrived on a join's build side. */
  public final LongAdder nullKeysBuilt = new LongAdder();

  /** Build rows that a join looked at while following chains. */
  public final LongAdder chainSteps = new LongAdder();

  /** Chunks that a scan skipped by their minimum and maximum. */
  public final LongAdder chunksSkipped = new LongAdder();

  /**
   * Adds to {@link #nullKeys} the rows that have a NULL in any column, and returns their number.
   */
  public int countNullKeys(Batch keys) {
    boolean[] any = null;
    for (int column = 0; column < keys.columnCount(); column++) {
      boolean[] nulls = keys.column(column).nulls();
      if (nulls != null) {
        any = any == null ? new boolean[keys.rowCount()] : any;
        for (int row = 0; row < any.length; row++) {
          any[row] |= nulls[row];
        }
      }
    }
    int count = 0;
    for (int row = 0; any != null && row < any.length; row++) {
      count += any[row] ? 1 : 0;
    }
    nullKeys.add(count);
    return count;
  }
}
