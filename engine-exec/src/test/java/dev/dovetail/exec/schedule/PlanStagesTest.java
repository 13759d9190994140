package dev.dovetail.exec.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.joinfilter.FilterRoutes;
import dev.dovetail.exec.joinfilter.SourceStates;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.Sink;
import dev.dovetail.exec.profile.QueryProfile;
import dev.dovetail.exec.task.ThreadPool;
import dev.dovetail.exec.task.Workers;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanStagesTest {
  private static RunContext runOf(PhysicalNode plan, int threads) {
    return new RunContext(
        Settings.DEFAULT.with("batch_size", "16"),
        new Workers(new ThreadPool(threads), threads, new Cancellation()),
        new QueryProfile(plan, MemoryAccount.unlimited()),
        false,
        new FilterRoutes(plan),
        new SourceStates());
  }

  private static long rowsOf(PhysicalNode node, PlanStages stages, RunContext run) {
    long before = run.profile().of(node).counters().rowsOut.sum();
    Sink discard =
        new Sink() {
          @Override
          public BatchConsumer open(Driver driver) {
            return _ -> true;
          }

          @Override
          public void finish() {}
        };
    Scheduler.run(stages.open(node).then(flow -> run.drain(flow, discard, node)), run.workers());
    return run.profile().of(node).counters().rowsOut.sum() - before;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 32})
  void aNodeRunsAgainWithTheTablesThatItBuilt(int threads) {
    try (TestPlan plans = new TestPlan()) {
      PhysicalNode probe = plans.scan("probe", 5000, 5000);
      PhysicalNode join = plans.join(probe, plans.scan("build", 1000, 300));
      RunContext run = runOf(join, threads);
      PlanStages stages = new PlanStages(run);
      assertThat(rowsOf(join, stages, run)).isEqualTo(300);
      assertThat(rowsOf(join, stages, run)).isEqualTo(300);
      assertThat(run.profile().of(join).counters().rowsBuilt.sum()).isEqualTo(300);
      assertThat(run.profile().of(probe).counters().rowsOut.sum()).isEqualTo(2 * 300);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 32})
  void aFilterReachesABuildSideThatWouldHaveRunBeforeItsSource(int threads) {
    try (TestPlan plans = new TestPlan()) {
      PhysicalNode inner = plans.join(plans.scan("fact", 9000, 9000), plans.scan("tiny", 20, 20));
      PhysicalNode outer = plans.join(inner, plans.scan("wide", 4000, 4000));
      RunContext run = runOf(outer, threads);
      assertThat(rowsOf(outer, new PlanStages(run), run)).isEqualTo(20);
      assertThat(run.profile().of(outer).counters().rowsBuilt.sum()).isEqualTo(20);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 32})
  void anEmptyBuildSideLeavesTheProbeSideUnread(int threads) {
    try (TestPlan plans = new TestPlan()) {
      PhysicalNode probe = plans.scan("probe", 5000, 5000);
      PhysicalNode join = plans.join(probe, plans.scan("build", 100, 0));
      RunContext run = runOf(join, threads);
      assertThat(rowsOf(join, new PlanStages(run), run)).isZero();
      assertThat(run.profile().of(probe).filters()).isEmpty();
      assertThat(run.profile().of(probe).counters().rowsIn.sum()).isZero();
    }
  }
}
