package dev.dovetail.exec.pipeline;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.profile.Counters;
import dev.dovetail.exec.profile.OperatorProfile;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source and the operators that its batches pass through without being stored. Each part comes
 * with the profile that is charged for it; a step that only picks columns has none.
 */
public record Pipeline(Source source, OperatorProfile sourceProfile, List<Step> steps) {
  /** An operator in its place. */
  public record Step(Operator operator, @Nullable OperatorProfile profile) {}

  /**
   * Where a pipeline ends: a sink, the id and counters of its operator, and the counter of its
   * input.
   */
  public record Target(Sink sink, int operatorId, Counters counters, LongAdder rowsReceived) {}

  public Pipeline(Source source, OperatorProfile sourceProfile) {
    this(source, sourceProfile, List.of());
  }

  public Pipeline then(Operator operator, @Nullable OperatorProfile profile) {
    return new Pipeline(
        source,
        sourceProfile,
        Stream.concat(steps.stream(), Stream.of(new Step(operator, profile))).toList());
  }

  /** Returns the memory of the batches that passed through, once no driver is left. */
  void freeScratch() {
    sourceProfile.scratch().close();
    for (Step step : steps) {
      if (step.profile() != null) {
        step.profile().scratch().close();
      }
    }
  }

  /** Connects the parts for one driver, and returns what pushes a morsel through them. */
  IntConsumer open(Driver driver, Target target, Cancellation cancellation) {
    driver.switchTo(target.counters());
    BatchConsumer consumer =
        entering(
            driver,
            target.counters(),
            target.rowsReceived(),
            target.sink().open(driver),
            cancellation);
    for (Step step : steps.reversed()) {
      OperatorProfile profile = step.profile();
      if (profile == null) {
        consumer = step.operator().open(driver, consumer);
      } else {
        Counters counters = profile.counters();
        driver.switchTo(counters);
        consumer =
            entering(
                driver,
                counters,
                counters.rowsIn,
                step.operator().open(driver, leaving(counters, consumer)),
                cancellation);
      }
    }
    driver.switchTo(sourceProfile.counters());
    return source.open(driver, leaving(sourceProfile.counters(), consumer));
  }

  private static BatchConsumer entering(
      Driver driver,
      Counters counters,
      LongAdder rows,
      BatchConsumer consumer,
      Cancellation cancellation) {
    return batch -> {
      cancellation.check();
      rows.add(batch.rowCount());
      Counters caller = driver.switchTo(counters);
      boolean wanted = consumer.accept(batch);
      driver.switchTo(caller);
      return wanted;
    };
  }

  private static BatchConsumer leaving(Counters counters, BatchConsumer consumer) {
    return batch -> {
      if (counters.rowsBeforeFirstOutput.get() < 0) {
        counters.rowsBeforeFirstOutput.compareAndSet(
            -1, counters.rowsIn.sum() + counters.rowsBuilt.sum());
      }
      counters.rowsOut.add(batch.rowCount());
      return consumer.accept(batch);
    };
  }
}
