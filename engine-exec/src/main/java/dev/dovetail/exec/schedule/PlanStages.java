package dev.dovetail.exec.schedule;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Series;
import dev.dovetail.exec.accumulate.Aggregates;
import dev.dovetail.exec.eval.CompiledProjection;
import dev.dovetail.exec.operator.aggregate.DistinctOperator;
import dev.dovetail.exec.operator.aggregate.Grouping;
import dev.dovetail.exec.operator.aggregate.HashAggregate;
import dev.dovetail.exec.operator.aggregate.ScalarAggregate;
import dev.dovetail.exec.operator.aggregate.StreamingAggregate;
import dev.dovetail.exec.operator.project.FilterOperator;
import dev.dovetail.exec.operator.project.ProjectOperator;
import dev.dovetail.exec.operator.project.SeriesOperator;
import dev.dovetail.exec.operator.project.ValuesRows;
import dev.dovetail.exec.operator.scan.TableScanSource;
import dev.dovetail.exec.operator.sort.LimitSink;
import dev.dovetail.exec.operator.sort.SortSink;
import dev.dovetail.exec.operator.sort.TopNSink;
import dev.dovetail.exec.operator.window.WindowSink;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.pipeline.Breaker;
import dev.dovetail.exec.pipeline.Operator;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.Pipeline;
import dev.dovetail.exec.pipeline.RowsSource;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * Makes the {@link Stage}s of a plan. Each node's stage gives its output as a {@link Flow}. An
 * operator that streams only extends its input's flow. One that needs its whole input has a stage
 * that runs that flow, and starts a new one. So every operator is made when its inputs are known.
 */
final class PlanStages {
  private record Stored(Function<OperatorContext, Source> reader, long rowCount, Layout layout) {}

  private final RunContext run;
  private final JoinStages joins;
  private final ScanStages scans;
  private final Map<Integer, PhysicalNode.Share> sharesByDefinition;
  private final Map<Integer, Stage<Stored>> sharedRows = new HashMap<>();

  /** By node id, the outputs that a recursion supplies to its step. */
  private final Map<Integer, Stage<Flow>> given;

  private PlanStages(
      RunContext run,
      Map<Integer, PhysicalNode.Share> sharesByDefinition,
      Map<Integer, Stage<Flow>> given) {
    this.run = run;
    this.joins = new JoinStages(this::open, run);
    this.scans = new ScanStages(joins, run);
    this.sharesByDefinition = sharesByDefinition;
    this.given = given;
  }

  PlanStages(RunContext run) {
    this(run, new HashMap<>(), Map.of());
    for (OperatorProfile operator : run.profile().operators()) {
      if (operator.node() instanceof PhysicalNode.Share share) {
        sharesByDefinition.put(share.definition().id(), share);
      }
    }
  }

  /**
   * New stages for a round of a recursion, which take these outputs and hash tables as they are.
   */
  PlanStages forRound(
      RunContext round,
      Map<Integer, Stage<Flow>> flows,
      Map<Integer, Stage<JoinStages.Built>> builds) {
    PlanStages stages = new PlanStages(round, sharesByDefinition, flows);
    stages.joins.reuse(builds);
    return stages;
  }

  /** Takes a build side of an earlier plan as the rows of a share's definition. */
  void store(int definitionId, JoinStages.Built built) {
    Rows rows = built.table().rows();
    sharedRows.put(
        definitionId,
        Stage.done(
            new Stored(reading -> new RowsSource(rows, reading), rows.rowCount(), built.layout())));
  }

  JoinStages joins() {
    return joins;
  }

  /**
   * A new stage for the node's output. Opening a node again runs it again, but reuses the join
   * tables, filters and shared rows that have been made beneath it.
   */
  Stage<Flow> open(PhysicalNode node) {
    Stage<Flow> supplied = given.get(node.id());
    if (supplied != null) {
      return supplied;
    }
    OperatorProfile profile = run.profile().of(node);
    OperatorContext context = run.contextOf(node);
    return switch (node) {
      case PhysicalNode.TableScan scan -> scans.open(scan);
      case PhysicalNode.ConstantRows constant -> {
        Rows rows = ValuesRows.evaluate(constant.values(), context);
        yield Stage.done(
            Flow.from(
                new RowsSource(rows, context),
                profile,
                Layout.ofTypes(constant.values().output()),
                rows.rowCount()));
      }
      case PhysicalNode.Unary unary ->
          open(unary.input()).then(input -> openUnary(unary, input, profile, context));
      case PhysicalNode.HashJoin join -> joins.open(join);
      case PhysicalNode.UnionAll union ->
          openBranches(union, new ArrayList<>()).map(all -> counted(all, profile));
      case PhysicalNode.Share share -> open(share.body()).map(body -> counted(body, profile));
      case PhysicalNode.Recursion recursion -> new RecursionStages(recursion, this, run).open();
      case PhysicalNode.ReadRound _ ->
          throw new IllegalStateException("a working table is read outside its recursion");
      case PhysicalNode.ReadShared read ->
          shared(read.definition())
              .map(stored ->
                  Flow.from(
                          stored.reader().apply(context),
                          profile,
                          stored.layout(),
                          stored.rowCount())
                      .keep(read.sources())
                      .renamed(read.output()));
    };
  }

  /** Opens the branches after those in {@code opened}, as many at a time as are self-contained. */
  private Stage<Flow> openBranches(PhysicalNode.UnionAll union, List<Flow> opened) {
    List<PhysicalNode> rest = union.branches().subList(opened.size(), union.branches().size());
    if (rest.isEmpty()) {
      return Stage.done(opened.stream().reduce(Flow::followedBy).orElseThrow());
    }
    long together = Math.max(1, rest.stream().takeWhile(run::isSelfContained).count());
    return Stage.all(rest.stream().limit(together).map(this::open).toList())
        .then(flows -> {
          for (Flow flow : flows) {
            opened.add(flow.keep(union.branchColumns().get(opened.size())).renamed(union.output()));
          }
          return openBranches(union, opened);
        });
  }

  private static Flow counted(Flow flow, OperatorProfile profile) {
    return flow.then((_, out) -> out, profile, flow.layout(), flow.maxRows());
  }

  private Stage<Stored> shared(PhysicalNode definition) {
    Stage<Stored> stage = sharedRows.get(definition.id());
    if (stage == null) {
      PhysicalNode.Share share = Objects.requireNonNull(sharesByDefinition.get(definition.id()));
      stage =
          open(definition)
              .map(flow -> flow.keep(definition.output()))
              .then(flow ->
                  run.collect(flow, share)
                      .map(collector ->
                          new Stored(
                              reading ->
                                  collector
                                      .blocks()
                                      .read(0, collector.blocks().rowCount(), reading),
                              collector.blocks().rowCount(),
                              flow.layout())));
      sharedRows.put(definition.id(), stage);
    }
    return stage;
  }

  private Stage<Flow> openUnary(
      PhysicalNode.Unary node, Flow input, OperatorProfile profile, OperatorContext context) {
    Layout layout = input.layout();
    Flow stored = input.keep(node.input().output());
    return switch (node) {
      case PhysicalNode.Filter filter ->
          Stage.done(
              input.then(
                  new FilterOperator(context.compiler(layout).compileFilter(filter.conditions())),
                  profile,
                  layout,
                  input.maxRows()));
      case PhysicalNode.Project project -> {
        CompiledProjection values =
            context
                .compiler(layout)
                .compileProjection(
                    project.assignments().stream().map(Project.Assignment::value).toList());
        yield Stage.done(
            input.then(
                new ProjectOperator(values),
                profile,
                new Layout(
                    project.assignments().stream().map(Project.Assignment::column).toList(),
                    values.shapes()),
                input.maxRows()));
      }
      case PhysicalNode.Expand(var _, var _, Series series) ->
          Stage.done(
              input.then(
                  new SeriesOperator(series, layout, context),
                  profile,
                  layout.with(
                      series.column(), ColumnShape.of(series.column().type()).withNullable(false)),
                  Long.MAX_VALUE));
      case PhysicalNode.Distinct distinct -> {
        Column flag = distinct.flag();
        Operator operator =
            new DistinctOperator(
                layout, distinct.keys(), flag != null, distinct.estimatedKeys(), context);
        yield Stage.done(
            input.then(
                operator,
                profile,
                flag == null
                    ? layout
                    : layout.with(flag, ColumnShape.of(flag.type()).withNullable(false)),
                input.maxRows()));
      }
      case PhysicalNode.Group group -> openGroup(group, stored, profile, context);
      case PhysicalNode.WindowCalls window -> {
        Layout output = WindowSink.outputLayout(stored.layout(), window.calls());
        yield through(
            new WindowSink(
                stored.layout(), window.partition(), window.order(), window.calls(), context),
            node,
            stored,
            output,
            input.maxRows());
      }
      case PhysicalNode.Sort sort ->
          through(
              new SortSink(stored.layout(), sort.keys(), context),
              node,
              stored,
              stored.layout(),
              input.maxRows());
      case PhysicalNode.TopN top -> {
        TopNSink sink =
            new TopNSink(stored.layout(), top.keys(), top.count(), top.offset(), context);
        shareThreshold(sink, top, input);
        yield through(sink, node, stored, stored.layout(), Math.min(input.maxRows(), top.count()));
      }
      case PhysicalNode.Limit limit ->
          through(
              new LimitSink(stored.layout(), limit.count(), limit.offset(), context),
              node,
              stored,
              stored.layout(),
              Math.min(input.maxRows(), limit.count()));
    };
  }

  private Stage<Flow> openGroup(
      PhysicalNode.Group group, Flow input, OperatorProfile profile, OperatorContext context) {
    Layout keys = input.layout().keep(group.keys());
    Aggregates aggregates = new Aggregates(input.layout(), group.calls(), input.maxRows(), context);
    Grouping grouping =
        new Grouping(
            input.layout().indexesOf(group.keys()),
            keys.shapes(),
            aggregates,
            group.calls().size());
    Layout output =
        keys.concat(
            new Layout(
                group.calls().stream().map(AggregateCall::column).toList(),
                aggregates.resultShapes(group.keys().isEmpty())));
    if (group.keys().isEmpty()) {
      return through(new ScalarAggregate(grouping, context), group, input, output, 1);
    }
    if (group.streaming()) {
      StreamingAggregate streaming = new StreamingAggregate(grouping, context);
      return Stage.done(
          input
              .then(streaming, profile, output, input.maxRows())
              .followedBy(Flow.from(streaming.borderGroups(), profile, output, 0)));
    }
    HashAggregate hashed =
        new HashAggregate(
            grouping,
            input.layout().types(),
            group.input().header().estimatedRows(),
            group.header().estimatedRows(),
            context);
    return run.drain(input, hashed, group)
        .map(_ -> Flow.from(hashed.result(), profile, output, context.counters().entries.sum()));
  }

  private Stage<Flow> through(
      Breaker breaker, PhysicalNode node, Flow input, Layout output, long maxRows) {

    OperatorProfile profile = run.profile().of(node);
    // Only an aggregate without keys makes a row out of none.
    return run.drain(input, breaker, node)
        .map(_ ->
            Flow.from(
                breaker.result(),
                profile,
                output,
                Math.min(maxRows, profile.counters().rowsIn.sum() + 1)));
  }

  /**
   * Fast path: a scan skips the rows that a top-N would drop, if no operator between needs them.
   */
  private void shareThreshold(TopNSink sink, PhysicalNode.TopN top, Flow input) {
    PhysicalNode below = top.input();
    while (below instanceof PhysicalNode.Project || below instanceof PhysicalNode.Filter) {
      below = ((PhysicalNode.Unary) below).input();
    }
    if (below instanceof PhysicalNode.TableScan
        && run.settings().fastPaths()
        && !top.keys().isEmpty()) {
      for (Pipeline pipeline : input.pipelines()) {
        if (pipeline.source() instanceof TableScanSource scan) {
          scan.skipWhen(top.keys().getFirst(), sink::beats);
        }
      }
    }
  }
}
