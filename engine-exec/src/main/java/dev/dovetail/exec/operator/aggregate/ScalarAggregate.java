package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.exec.accumulate.AggregateStates;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Breaker;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.RangeSource;
import dev.dovetail.exec.pipeline.Source;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Aggregation without keys: exactly one row, even of no input. It blocks, with a state of fixed
 * size.
 */
public final class ScalarAggregate implements Breaker {
  private final Grouping grouping;
  private final OperatorContext context;
  private final @Nullable AggregateStates[] partialOfSlot;
  private final AggregateStates total;

  public ScalarAggregate(Grouping grouping, OperatorContext context) {
    this.grouping = grouping;
    this.context = context;
    this.partialOfSlot = new AggregateStates[context.workers().threads()];
    this.total = newStates();
  }

  private AggregateStates newStates() {
    AggregateStates states = grouping.aggregates().newStates(context.memory());
    states.ensureGroups(1);
    return states;
  }

  @Override
  public BatchConsumer open(Driver driver) {
    AggregateStates states =
        Objects.requireNonNullElseGet(partialOfSlot[driver.slot()], this::newStates);
    partialOfSlot[driver.slot()] = states;
    return batch -> {
      states.addToOneGroup(batch);
      return true;
    };
  }

  @Override
  public void finish() {
    int[] onlyGroup = {0};
    for (AggregateStates partial : partialOfSlot) {
      if (partial != null) {
        total.merge(partial, onlyGroup, onlyGroup, 1);
      }
    }
    context.counters().entries.increment();
  }

  @Override
  public Source result() {
    return new RangeSource(
        0,
        1,
        context,
        out -> (_, _) -> grouping.newBatch((_, _, _) -> {}, total).emit(0, 1, 1, out));
  }
}
