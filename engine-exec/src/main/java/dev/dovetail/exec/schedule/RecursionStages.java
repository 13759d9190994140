package dev.dovetail.exec.schedule;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.joinfilter.FilterRoutes;
import dev.dovetail.exec.joinfilter.SourceStates;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.operator.aggregate.DistinctOperator;
import dev.dovetail.exec.operator.recursion.RoundsSource;
import dev.dovetail.exec.operator.recursion.WorkingTable;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.physical.StepParts;
import dev.dovetail.exec.pipeline.Operator;
import dev.dovetail.exec.pipeline.Pipeline;
import dev.dovetail.exec.pipeline.PipelineRunner;
import dev.dovetail.exec.profile.Counters;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.vector.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes the stages of one recursion: its first round, then the {@link StepParts fixed parts} of its
 * step, and then a source that runs the other rounds as its reader asks for them.
 *
 * <p>In general each round has stages and operators of its own, since a grouping or a build side
 * must start empty. Where the step only streams, as in a walk along edges, its pipelines are made
 * once and run again for each round.
 */
final class RecursionStages {
  private final PhysicalNode.Recursion node;
  private final PlanStages outer;
  private final RunContext run;
  private final StepParts parts;
  private final Layout layout;
  private final WorkingTable working;

  /** By node id, what each round is given: the working table, and the fixed parts' results. */
  private final Map<Integer, Stage<Flow>> flows = new HashMap<>();

  private final Map<Integer, Stage<JoinStages.Built>> builds = new HashMap<>();

  RecursionStages(PhysicalNode.Recursion node, PlanStages outer, RunContext run) {
    this.node = node;
    this.outer = outer;
    this.run = run;
    parts = new StepParts(node);
    layout = Layout.ofTypes(node.union().output());
    Operator admission = node.union().distinct() ? dropsRepeats(layout) : (_, out) -> out;
    working = new WorkingTable(layout.types(), admission, run.contextOf(node));
  }

  private Operator dropsRepeats(Layout rows) {
    return new DistinctOperator(
        rows, rows.columns(), false, node.header().estimatedRows(), run.contextOf(node));
  }

  Stage<Flow> open() {
    return outer.open(node.base()).then(base -> openAfter(base.keep(node.union().baseColumns())));
  }

  private Stage<Flow> openAfter(Flow base) {
    return run.drain(base, working, node)
        .then(_ ->
            working.rowCount() == 0
                ? Stage.done(new Flow(layout, List.of(), 0))
                : runFixedParts().then(_ -> step(base)).map(this::output));
  }

  private Flow output(Runnable step) {
    return Flow.from(
        new RoundsSource(working, layout.types(), step, run.contextOf(node)),
        run.profile().of(node),
        layout,
        Long.MAX_VALUE);
  }

  private Stage<StepParts> runFixedParts() {
    List<Stage<?>> stages = new ArrayList<>();
    for (PhysicalNode.HashJoin join : parts.fixedBuilds()) {
      builds.put(join.id(), outer.joins().build(join));
    }
    for (PhysicalNode input : parts.fixedInputs()) {
      flows.put(input.id(), outer.open(input).then(flow -> stored(flow.keep(input.output()))));
    }
    for (PhysicalNode varying : parts.varying()) {
      if (varying instanceof PhysicalNode.ReadRound read && read.scan().id() == node.union().id()) {
        Flow rows = Flow.from(working, run.profile().of(read), layout, Integer.MAX_VALUE);
        flows.put(read.id(), Stage.done(rows.keep(read.scan().sources()).renamed(read.output())));
      }
    }
    stages.addAll(builds.values());
    stages.addAll(flows.values());
    return Stage.after(stages, () -> Stage.done(parts));
  }

  /** Reading the stored rows again is counted for no operator. */
  private Stage<Flow> stored(Flow flow) {
    OperatorProfile unreported = run.profile().of(node).unreported();
    return run.collect(flow, node)
        .map(rows -> Flow.from(rows.result(), unreported, flow.layout(), rows.blocks().rowCount()));
  }

  private Stage<Runnable> step(Flow base) {
    return run.settings().fastPaths() && parts.isStateless()
        ? openStep().map(step -> onSamePipelines(base, step))
        : Stage.done(this::runOnNewStages);
  }

  private Stage<Flow> openStep() {
    RunContext round =
        new RunContext(
            run.settings(),
            run.workers(),
            run.profile(),
            run.timed(),
            FilterRoutes.none(),
            new SourceStates());
    return outer
        .forRound(round, flows, builds)
        .open(node.step())
        .map(flow -> flow.keep(node.union().stepColumns()));
  }

  private void runOnNewStages() {
    List<MemoryAccount> accounts =
        parts.varying().stream().map(each -> run.profile().of(each).memory()).toList();
    long[] heldBefore = accounts.stream().mapToLong(MemoryAccount::held).toArray();
    Scheduler.run(openStep().then(flow -> run.drain(flow, working, node)), run.workers());
    // The round's operators are gone. What their accounts held before is the fixed hash tables.
    for (int i = 0; i < heldBefore.length; i++) {
      accounts.get(i).release(accounts.get(i).held() - heldBefore[i]);
    }
  }

  /**
   * A step that takes its values from a table, as the nodes of a graph, bounds them for all rounds.
   * UNION can then note the rows that it has seen in a bitmap, in place of a hash table.
   */
  private void useRangesOf(Flow allRounds) {
    if (node.union().distinct()
        && working.rowCount() <= run.contextOf(node).morselSize()
        && layout.types().stream().noneMatch(SqlType::isText)) {
      // The first round's rows are about to be counted again.
      run.profile().of(node).counters().entries.reset();
      working.admitBy(dropsRepeats(allRounds.renamed(layout.columns()).layout()));
    }
  }

  private Runnable onSamePipelines(Flow base, Flow flow) {
    useRangesOf(base.followedBy(flow));
    Counters counters = run.profile().of(node).counters();
    Pipeline.Target target = new Pipeline.Target(working, node.id(), counters, counters.rowsIn);
    List<PipelineRunner> runners =
        flow.pipelines().stream()
            .map(pipeline ->
                run.runnerOf(new Flow(flow.layout(), List.of(pipeline), flow.maxRows()), target))
            .toList();
    return () -> {
      runners.forEach(PipelineRunner::runRound);
      working.finish();
      if (working.rowCount() == 0) {
        runners.forEach(PipelineRunner::endRounds);
      }
    };
  }
}
