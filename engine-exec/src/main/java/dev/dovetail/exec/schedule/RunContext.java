package dev.dovetail.exec.schedule;

import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.joinfilter.FilterPolicy;
import dev.dovetail.exec.joinfilter.FilterRoutes;
import dev.dovetail.exec.joinfilter.SourceStates;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.Pipeline;
import dev.dovetail.exec.pipeline.PipelineRunner;
import dev.dovetail.exec.pipeline.RowCollector;
import dev.dovetail.exec.pipeline.Sink;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.profile.QueryProfile;
import dev.dovetail.exec.task.Workers;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** What all the stages of one run share. */
record RunContext(
    Settings settings,
    Workers workers,
    QueryProfile profile,
    boolean timed,
    FilterRoutes routes,
    SourceStates sources) {

  FilterPolicy policy() {
    return new FilterPolicy(routes, settings.joinFilters(), OperatorContext.morselSize(settings));
  }

  /** Whether this part of the plan may run beside another that may. */
  boolean isSelfContained(PhysicalNode node) {
    return policy().isSelfContained(node, sources);
  }

  OperatorContext contextOf(PhysicalNode node) {
    OperatorProfile operator = profile.of(node);
    return new OperatorContext(
        settings, workers, operator.memory(), operator.scratch(), operator.counters());
  }

  /** A stage that runs the flow into a sink of {@code owner}, whose input rows it counts. */
  <S extends Sink> Stage<S> drain(Flow flow, S sink, PhysicalNode owner) {
    return drain(flow, sink, owner, profile.of(owner).counters().rowsIn);
  }

  /** A stage that keeps the flow's rows, as the build side of {@code owner}. */
  Stage<RowCollector> collect(Flow flow, PhysicalNode owner) {
    OperatorContext context = contextOf(owner);
    return drain(
        flow,
        new RowCollector(flow.layout().types(), context),
        owner,
        context.counters().rowsBuilt);
  }

  private <S extends Sink> Stage<S> drain(
      Flow flow, S sink, PhysicalNode owner, LongAdder rowsReceived) {
    Pipeline.Target target =
        new Pipeline.Target(sink, owner.id(), profile.of(owner).counters(), rowsReceived);
    return Stage.running(() -> {
      runnerOf(flow, target).runUntil(() -> false);
      return charge(
          owner,
          () -> {
            sink.finish();
            return sink;
          });
    });
  }

  PipelineRunner runnerOf(Flow flow, Pipeline.Target target) {
    return runnerOf(flow, target, workers);
  }

  PipelineRunner runnerOf(Flow flow, Pipeline.Target target, Workers chosen) {
    return new PipelineRunner(flow.pipelines(), target, chosen, timed ? profile : null);
  }

  /** A stage for an operator's work outside any pipeline, which is timed by the wall clock. */
  <T> Stage<T> charged(PhysicalNode owner, Supplier<T> work) {
    return Stage.running(() -> charge(owner, work));
  }

  private <T> T charge(PhysicalNode owner, Supplier<T> work) {
    long start = System.nanoTime();
    T result = work.get();
    if (timed) {
      long end = System.nanoTime();
      profile.of(owner).counters().nanos.add(end - start);
      profile.addSpan(owner.id(), owner.id(), workers.currentSlot(), start, end);
    }
    return result;
  }
}
