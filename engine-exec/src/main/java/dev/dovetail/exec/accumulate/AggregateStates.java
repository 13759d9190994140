package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The state of every call of an {@link Aggregates}, for any number of groups. One thread adds rows;
 * merging and reading results may be shared out as their methods say.
 */
public final class AggregateStates {
  private final List<AggregateCall> calls;
  private final List<Aggregates.Output> outputs;
  private final Layout input;
  private final SumTable sums;
  private final Accumulator[] accumulators;
  private final AtomicBoolean frozen;
  private int groupCount;
  private boolean sawRows;
  private int[] zeros = {};

  AggregateStates(
      List<AggregateCall> calls,
      List<Aggregates.Output> outputs,
      Layout input,
      SumTable sums,
      List<Accumulator> accumulators,
      AtomicBoolean frozen) {
    this.frozen = frozen;
    this.calls = calls;
    this.outputs = outputs;
    this.input = input;
    this.sums = sums;
    this.accumulators = accumulators.toArray(Accumulator[]::new);
  }

  /** Makes the group ids below {@code groups} usable. Room grows by doubling. */
  public void ensureGroups(int groups) {
    if (groups > groupCount) {
      sums.grow(groups);
      for (Accumulator accumulator : accumulators) {
        accumulator.grow(groups);
      }
      groupCount = groups;
    }
  }

  /** Adds each row to its group, for which {@link #ensureGroups} has made room. */
  public void add(Batch batch, int[] groupOfRow) {
    sawRows |= batch.rowCount() > 0;
    sums.add(batch, groupOfRow);
    for (Accumulator accumulator : accumulators) {
      accumulator.add(batch, groupOfRow);
    }
  }

  /** Adds every row to group 0. */
  public void addToOneGroup(Batch batch) {
    ensureGroups(1);
    sawRows |= batch.rowCount() > 0;
    if (zeros.length < batch.rowCount()) {
      zeros = new int[Math.max(batch.rowCount(), 2 * zeros.length)];
    }
    sums.addToOneGroup(batch, zeros);
    for (Accumulator accumulator : accumulators) {
      accumulator.addToOneGroup(batch, zeros);
    }
  }

  /**
   * Promises that these states will neither change nor be closed while the query runs. A merge can
   * then refer to their text, where it would otherwise copy it.
   */
  public void freeze() {
    frozen.set(true);
  }

  /**
   * Folds group {@code otherGroups[i]} of {@code other} into {@code ownGroups[i]}. The other may be
   * these very states, and then each merge sees those before it. If the other is frozen and room is
   * made, threads may merge into disjoint groups at the same time.
   */
  public void merge(AggregateStates other, int[] otherGroups, int[] ownGroups, int count) {
    if (!other.sawRows) {
      return;
    }
    sawRows = true;
    sums.merge(other.sums, otherGroups, ownGroups, count);
    for (int i = 0; i < accumulators.length; i++) {
      accumulators[i].merge(other.accumulators[i], otherGroups, ownGroups, count);
    }
  }

  /** Writes one call's value for each of the given groups. Any number of threads may ask. */
  public void result(int call, int[] groups, int count, Vector out) {
    AggregateCall asked = calls.get(call);
    if (!sawRows) {
      resultOfNothing(asked, count, out);
      return;
    }
    outputs.get(call).write(this, groups, count, out);
  }

  SumTable sums() {
    return sums;
  }

  Accumulator accumulator(int index) {
    return accumulators[index];
  }

  /** Forgets all rows, and keeps the room. It costs time in proportion to that room. */
  public void clear() {
    sawRows = false;
    sums.clear(groupCount);
    for (Accumulator accumulator : accumulators) {
      accumulator.clear(groupCount);
    }
  }

  private void resultOfNothing(AggregateCall call, int count, Vector out) {
    if (call.function().isCount()) {
      Arrays.fill(out.reset(count), 0, count, 0);
    } else {
      out.fillWithNulls(count, Aggregates.resultShape(call, input, 1, true).poolForNulls());
    }
  }
}
