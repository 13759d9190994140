package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One thread's state, for all groups, of the aggregates that share it. Rows and merges arrive in no
 * particular order. A row whose first argument is NULL must be skipped, as that is how FILTER
 * works, unless the function keeps NULLs and reads the filter itself.
 */
interface Accumulator {
  /**
   * What an accumulator is made from.
   *
   * @param memory the account in which its state grows
   * @param sharedMemory the account for values that a merge hands over without copying them
   * @param frozen whether {@link AggregateStates#freeze} has been called
   * @param earlier the thread's accumulators that get each batch before this one
   */
  record Setup(
      AggregateCall call,
      Layout input,
      OperatorContext context,
      MemoryAccount memory,
      MemoryAccount sharedMemory,
      AtomicBoolean frozen,
      List<Accumulator> earlier) {
    ArgumentReader reader(int argument) {
      return new ArgumentReader(Argument.of(call, argument), input);
    }

    ColumnShape shape(int argument) {
      return Argument.of(call, argument).shape(input);
    }
  }

  interface Factory<A extends Accumulator> {
    A create(Setup setup);
  }

  /** Writes a function's value for each of the groups. Many threads may do so at once. */
  interface Finisher<A extends Accumulator> {
    void write(A accumulator, int[] groups, int count, Vector out);
  }

  /** Makes the groups below {@code groups} usable. New ones have seen nothing. */
  void grow(int groups);

  void add(Batch batch, int[] groupOfRow);

  /** Adds every row to group 0; {@code zeros} has a 0 for each. */
  default void addToOneGroup(Batch batch, int[] zeros) {
    add(batch, zeros);
  }

  /**
   * Folds group {@code otherGroups[i]} of an accumulator of the same class into {@code
   * ownGroups[i]}, for one {@code i} after another. The other may be this one. If the other is
   * frozen, threads may merge into different groups at once.
   */
  void merge(Accumulator other, int[] otherGroups, int[] ownGroups, int count);

  /** Makes the groups below {@code groups} forget what they saw. */
  void clear(int groups);
}
