package dev.dovetail.exec.schedule;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.Project;
import dev.dovetail.exec.accumulate.Aggregates;
import dev.dovetail.exec.eval.CompiledProjection;
import dev.dovetail.exec.operator.aggregate.DistinctOperator;
import dev.dovetail.exec.operator.aggregate.Grouping;
import dev.dovetail.exec.operator.aggregate.HashAggregate;
import dev.dovetail.exec.operator.aggregate.ScalarAggregate;
import dev.dovetail.exec.operator.aggregate.StreamingAggregate;
import dev.dovetail.exec.operator.project.FilterOperator;
import dev.dovetail.exec.operator.project.ProjectOperator;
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
import dev.dovetail.exec.pipeline.RowCollector;
import dev.dovetail.exec.pipeline.RowsSource;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Opens a plan from its root. A streaming operator is appended to its input's {@link Flow}; one
 * that needs its whole input runs that flow there and then, and starts a new one. So the recursion
 * itself is the schedule, and every operator is made when all it depends on is known.
 */
final class PlanStages {
  private record Stored(Rows rows, Layout layout) {}

  private final RunContext run;
  private final JoinStages joins;
  private final ScanStages filters;
  private final Map<Integer, PhysicalNode.Share> sharesByDefinition = new HashMap<>();
  private final Map<Integer, Stored> sharedRows = new HashMap<>();

  PlanStages(PhysicalNode plan, RunContext run) {
    this.run = run;
    this.joins = new JoinStages(this::open, run);
    this.filters = new ScanStages(plan, joins, run);
    for (OperatorProfile operator : run.profile().operators()) {
      if (operator.node() instanceof PhysicalNode.Share share) {
        sharesByDefinition.put(share.definition().id(), share);
      }
    }
  }

  Flow open(PhysicalNode node) {
    run.workers().cancellation().check();
    OperatorProfile profile = run.profile().of(node);
    OperatorContext context = run.contextOf(node);
    return switch (node) {
      case PhysicalNode.TableScan scan -> {
        TableScanSource source = filters.open(scan);
        yield Flow.from(source, profile, source.layout(), scan.scan().table().rowCount());
      }
      case PhysicalNode.ConstantRows constant -> {
        Rows rows = ValuesRows.evaluate(constant.values(), context);
        yield Flow.from(
            new RowsSource(rows, context),
            profile,
            Layout.ofTypes(constant.values().output()),
            rows.rowCount());
      }
      case PhysicalNode.Unary unary -> openUnary(unary, open(unary.input()), profile, context);
      case PhysicalNode.HashJoin join -> joins.open(join);
      case PhysicalNode.UnionAll union -> {
        Flow all =
            IntStream.range(0, union.branches().size())
                .mapToObj(branch ->
                    open(union.branches().get(branch))
                        .keep(union.branchColumns().get(branch))
                        .renamed(union.output()))
                .reduce(Flow::followedBy)
                .orElseThrow();
        yield counted(all, profile);
      }
      case PhysicalNode.Share share -> counted(open(share.body()), profile);
      case PhysicalNode.ReadShared read -> {
        Stored stored = shared(read.definition());
        yield Flow.from(
                new RowsSource(stored.rows(), context),
                profile,
                stored.layout(),
                stored.rows().rowCount())
            .keep(read.sources())
            .renamed(read.output());
      }
    };
  }

  private static Flow counted(Flow flow, OperatorProfile profile) {
    return flow.then((_, out) -> out, profile, flow.layout(), flow.maxRows());
  }

  private Stored shared(PhysicalNode definition) {
    Stored stored = sharedRows.get(definition.id());
    if (stored == null) {
      PhysicalNode.Share share = Objects.requireNonNull(sharesByDefinition.get(definition.id()));
      Flow flow = open(definition).keep(definition.output());
      OperatorContext context = run.contextOf(share);
      RowCollector collector = new RowCollector(flow.layout().types(), context);
      run.drain(
          flow,
          new Pipeline.Target(
              collector, share.id(), context.counters(), context.counters().rowsBuilt));
      stored = new Stored(collector.rows(), flow.layout());
      sharedRows.put(definition.id(), stored);
    }
    return stored;
  }

  private Flow openUnary(
      PhysicalNode.Unary node, Flow input, OperatorProfile profile, OperatorContext context) {
    Layout layout = input.layout();
    Flow stored = input.keep(node.input().output());
    return switch (node) {
      case PhysicalNode.Filter filter ->
          input.then(
              new FilterOperator(run.compiler(layout).compileFilter(filter.conditions())),
              profile,
              layout,
              input.maxRows());
      case PhysicalNode.Project project -> {
        CompiledProjection values =
            run.compiler(layout)
                .compileProjection(
                    project.assignments().stream().map(Project.Assignment::value).toList());
        yield input.then(
            new ProjectOperator(values),
            profile,
            new Layout(
                project.assignments().stream().map(Project.Assignment::column).toList(),
                values.shapes()),
            input.maxRows());
      }
      case PhysicalNode.Distinct distinct -> {
        Column flag = distinct.flag();
        Operator operator =
            new DistinctOperator(
                layout, distinct.keys(), flag != null, distinct.estimatedKeys(), context);
        yield input.then(
            operator,
            profile,
            flag == null
                ? layout
                : layout.with(flag, ColumnShape.of(flag.type()).withNullable(false)),
            input.maxRows());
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
      case PhysicalNode.TopN top ->
          through(
              new TopNSink(stored.layout(), top.keys(), top.count(), top.offset(), context),
              node,
              stored,
              stored.layout(),
              Math.min(input.maxRows(), top.count()));
      case PhysicalNode.Limit limit ->
          through(
              new LimitSink(stored.layout(), limit.count(), limit.offset(), context),
              node,
              stored,
              stored.layout(),
              Math.min(input.maxRows(), limit.count()));
    };
  }

  private Flow openGroup(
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
      return input
          .then(streaming, profile, output, input.maxRows())
          .followedBy(Flow.from(streaming.borderGroups(), profile, output, 0));
    }
    HashAggregate hashed =
        new HashAggregate(
            grouping,
            input.layout().types(),
            group.input().header().estimatedRows(),
            group.header().estimatedRows(),
            context);
    run.drain(input, hashed, group);
    return Flow.from(hashed.result(), profile, output, context.counters().entries.sum());
  }

  private Flow through(
      Breaker breaker, PhysicalNode node, Flow input, Layout output, long maxRows) {
    run.drain(input, breaker, node);
    OperatorProfile profile = run.profile().of(node);
    // Only an aggregate without keys makes a row out of none.
    return Flow.from(
        breaker.result(), profile, output, Math.min(maxRows, profile.counters().rowsIn.sum() + 1));
  }
}
