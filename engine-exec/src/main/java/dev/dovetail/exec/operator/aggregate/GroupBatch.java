package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.exec.accumulate.AggregateStates;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.vector.ComposedSelection;
import dev.dovetail.exec.vector.LazyBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;

/** Some finished groups as rows: their keys, then the value of each call. */
final class GroupBatch extends LazyBatch {
  /** Writes one key column of the given groups. */
  interface KeyReader {
    void readKey(int column, Selection groups, Vector out);
  }

  private final int keyCount;
  private final int callCount;
  private final KeyReader keys;
  private final AggregateStates states;
  private final Selection range = new Selection();
  private final ComposedSelection picked = new ComposedSelection();
  private Selection groups = range;

  GroupBatch(int keyCount, int callCount, KeyReader keys, AggregateStates states) {
    this.keyCount = keyCount;
    this.callCount = callCount;
    this.keys = keys;
    this.states = states;
  }

  /** Pushes the groups {@code [from, to)}; returns whether more is wanted. */
  boolean emit(int from, int to, int batchSize, BatchConsumer out) {
    boolean wanted = true;
    for (int first = from; wanted && first < to; first += batchSize) {
      wanted = out.accept(of(range.setRange(first, Math.min(batchSize, to - first))));
    }
    return wanted;
  }

  /** Becomes these groups, and borrows the selection. */
  GroupBatch of(Selection chosen) {
    groups = chosen;
    picked.setBase(chosen);
    start(chosen.count(), keyCount + callCount);
    return this;
  }

  @Override
  protected void load(int column, Vector out) {
    read(column, groups, out);
  }

  @Override
  protected void load(int column, Selection rows, Vector out) {
    read(column, picked.of(rows), out);
  }

  private void read(int column, Selection which, Vector out) {
    if (column < keyCount) {
      keys.readKey(column, which, out);
    } else {
      states.result(column - keyCount, which.rows(), which.count(), out);
    }
  }
}
