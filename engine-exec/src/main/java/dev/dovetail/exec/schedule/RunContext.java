package dev.dovetail.exec.schedule;

import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.eval.ExprCompiler;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.Pipeline;
import dev.dovetail.exec.pipeline.PipelineRunner;
import dev.dovetail.exec.pipeline.Sink;
import dev.dovetail.exec.profile.Counters;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.profile.QueryProfile;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Layout;
import java.util.function.Supplier;

/** What all the pipelines of one run share. */
record RunContext(Settings settings, Workers workers, QueryProfile profile, boolean timed) {
  OperatorContext contextOf(PhysicalNode node) {
    OperatorProfile operator = profile.of(node);
    return new OperatorContext(settings, workers, operator.memory(), operator.counters());
  }

  ExprCompiler compiler(Layout input) {
    return new ExprCompiler(input, settings);
  }

  /** Runs the flow into a sink that belongs to {@code owner}, whose input rows it counts. */
  void drain(Flow flow, Sink sink, PhysicalNode owner) {
    Counters counters = profile.of(owner).counters();
    drain(flow, new Pipeline.Target(sink, owner.id(), counters, counters.rowsIn));
  }

  void drain(Flow flow, Pipeline.Target target) {
    runnerOf(flow, target).runUntil(() -> false);
    charge(
        target.operatorId(),
        target.counters(),
        () -> {
          target.sink().finish();
          return target;
        });
  }

  PipelineRunner runnerOf(Flow flow, Pipeline.Target target) {
    return new PipelineRunner(flow.pipelines(), target, workers, timed ? profile : null);
  }

  /** Does an operator's work outside any pipeline, and charges it the time on the wall clock. */
  <T> T charge(int operatorId, Counters counters, Supplier<T> work) {
    long start = System.nanoTime();
    T result = work.get();
    if (timed) {
      long end = System.nanoTime();
      counters.nanos.add(end - start);
      profile.addSpan(operatorId, operatorId, 0, start, end);
    }
    return result;
  }
}
