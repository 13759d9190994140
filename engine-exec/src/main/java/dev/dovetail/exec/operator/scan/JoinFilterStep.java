package dev.dovetail.exec.operator.scan;

import dev.dovetail.core.plan.Scan;
import dev.dovetail.exec.eval.Projector;
import dev.dovetail.exec.eval.Selector;
import dev.dovetail.exec.joinfilter.JoinFilter;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Selection;
import org.jspecify.annotations.Nullable;

/** One thread's use of a {@link JoinFilter}, with what it has seen of the filter's worth. */
final class JoinFilterStep implements Selector {
  private static final double WEAK_SHARE = 0.85;
  private static final int ROWS_TO_JUDGE = 256;
  private static final int LONGEST_REST = 64;

  private final JoinFilter joinFilter;
  private final Projector keys;
  private final @Nullable BitmapMask denseTest;
  private final @Nullable DroppedNullKeys nullKeys;
  private final boolean mayRest;
  private final Selection passed = new Selection();
  private long[] scratch = {};
  private double share;
  private int restLength;
  private int restLeft;

  JoinFilterStep(JoinFilter joinFilter, Projector keys, Scan scan, boolean mayRest) {
    this.denseTest = BitmapMask.of(joinFilter, scan);
    this.nullKeys = DroppedNullKeys.of(joinFilter, scan);
    this.joinFilter = joinFilter;
    this.keys = keys;
    this.mayRest = mayRest;
    this.share = joinFilter.expectedShare();
  }

  /** The share of rows that passed lately. */
  double share() {
    return share;
  }

  /**
   * Filters the morsel. A filter that removed too little rests for twice as many morsels as last
   * time, rather than for good: in clustered data it may be weak here and strong further on.
   */
  void apply(Survivors survivors) {
    if (restLeft > 0) {
      restLeft--;
      joinFilter.profile().rowsUntested().add(survivors.count());
      return;
    }
    if (nullKeys != null && survivors.count() > 0) {
      nullKeys.countAmong(survivors);
    }
    int before = survivors.count();
    if (denseTest == null || !denseTest.tryToApply(survivors)) {
      survivors.retain(this);
    }
    joinFilter.profile().rowsIn().add(before);
    joinFilter.profile().rowsOut().add(survivors.count());
    if (before >= ROWS_TO_JUDGE) {
      share = (double) survivors.count() / before;
      restLength = mayRest && share > WEAK_SHARE ? Math.clamp(2L * restLength, 2, LONGEST_REST) : 0;
      restLeft = restLength;
    }
  }

  @Override
  public Selection select(Batch batch) {
    if (scratch.length < batch.rowCount()) {
      scratch = new long[Math.max(batch.rowCount(), 2 * scratch.length)];
    }
    Batch keyColumns = keys.project(batch);
    int[] rows = passed.writable(batch.rowCount());
    int count = joinFilter.filter().select(keyColumns, scratch, rows);
    for (int column = 0; column < keyColumns.columnCount(); column++) {
      boolean[] nulls = keyColumns.column(column).nulls();
      count = nulls == null ? count : Selection.dropFlagged(rows, count, nulls);
    }
    return passed.setCount(count);
  }
}
