package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Vector;

/** One thread's state, for all groups, of the aggregates of one family over one argument. */
interface Accumulator {
  /** Makes the groups below {@code groups} usable. New ones have seen nothing. */
  void grow(int groups);

  void add(Batch batch, int[] groupOfRow);

  /** Adds every row to group 0; {@code zeros} has a 0 for each. */
  default void addToOneGroup(Batch batch, int[] zeros) {
    add(batch, zeros);
  }

  /** Folds in groups of an accumulator of the same class, writing only to {@code ownGroups}. */
  void merge(Accumulator other, int[] otherGroups, int[] ownGroups, int count);

  /** Writes the value of one of the family's functions, and changes no state. */
  void result(AggregateFunction function, int[] groups, int count, Vector out);

  /** Makes the groups below {@code groups} forget what they saw. */
  void clear(int groups);
}
