package dev.dovetail.exec.schedule;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.operator.join.DropNullKeys;
import dev.dovetail.exec.operator.join.ExistenceJoin;
import dev.dovetail.exec.operator.join.JoinTable;
import dev.dovetail.exec.operator.join.MarkingJoin;
import dev.dovetail.exec.operator.join.Matching;
import dev.dovetail.exec.operator.join.PairJoin;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.Pipeline;
import dev.dovetail.exec.pipeline.RowCollector;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Builds each join's table, once, and puts the right kind of probe on its other input. */
final class JoinStages {
  /** A finished build side. */
  record Built(JoinTable table, Layout layout) {}

  private final Function<PhysicalNode, Flow> inputs;
  private final RunContext run;
  private final Map<Integer, Built> finished = new HashMap<>();
  private final Deque<PhysicalNode.HashJoin> building = new ArrayDeque<>();

  JoinStages(Function<PhysicalNode, Flow> inputs, RunContext run) {
    this.inputs = inputs;
    this.run = run;
  }

  boolean isBuilt(PhysicalNode.HashJoin join) {
    return finished.containsKey(join.id());
  }

  /** The joins whose build sides have been begun and not finished. */
  Collection<PhysicalNode.HashJoin> building() {
    return building;
  }

  /** Runs the build side, unless a scan that wanted its keys has done so already. */
  Built build(PhysicalNode.HashJoin join) {
    Built built = finished.get(join.id());
    if (built != null) {
      return built;
    }
    building.push(join);
    OperatorContext context = run.contextOf(join);
    Flow input = inputs.apply(join.build()).keep(join.build().output());
    Flow flow = withoutNullKeys(join, NullKeyCounts.ofBuildSide(input, join, run));
    RowCollector collector = new RowCollector(flow.layout().types(), context);
    run.drain(
        flow,
        new Pipeline.Target(
            collector, join.id(), context.counters(), context.counters().rowsBuilt));
    built =
        new Built(
            run.charge(
                join.id(),
                context.counters(),
                () -> new JoinTable(collector.rows(), flow.layout(), join.keys(), null, context)),
            flow.layout());
    building.pop();
    finished.put(join.id(), built);
    return built;
  }

  private static Flow withoutNullKeys(PhysicalNode.HashJoin join, Flow flow) {
    Layout layout = flow.layout();
    List<Column> nullable =
        join.keys().stream()
            .filter(key -> key.nulls() == JoinKey.Nulls.NEVER_MATCH)
            .map(JoinKey::build)
            .filter(key -> layout.shapeOf(key).nullable())
            .toList();
    return nullable.isEmpty() || join.keepsUnmatchedBuild()
        ? flow
        : flow.then(new DropNullKeys(layout.indexesOf(nullable)), null, layout, flow.maxRows());
  }

  Flow open(PhysicalNode.HashJoin join) {
    Built built = build(join);
    int buildRows = built.table().rows().rowCount();
    if (buildRows == 0 && !join.keepsUnmatchedProbe()) {
      return new Flow(Layout.ofTypes(join.output()), List.of(), 0);
    }
    Flow probe = NullKeyCounts.ofProbeSide(inputs.apply(join.probe()), join, run);
    OperatorProfile profile = run.profile().of(join);
    OperatorContext context = run.contextOf(join);
    if (join.kind().outputsRight()) {
      return pairs(join, built, probe, profile, context);
    }
    if (join.buildsLeft()) {
      MarkingJoin marking =
          new MarkingJoin(
              join.kind(),
              Matching.of(built.table(), probe.layout(), built.layout(), join.residual(), context));
      run.drain(probe, marking, join);
      return Flow.from(marking.result(), profile, withMark(join, built.layout(), false), buildRows);
    }
    ExistenceJoin existence =
        new ExistenceJoin(
            join.kind(),
            join.residual(),
            join.mark() == null ? Literal.TRUE : join.mark().test(),
            built.table(),
            probe.layout(),
            built.layout(),
            context);
    return probe.then(
        existence,
        profile,
        withMark(join, probe.layout(), existence.markCanBeNull()),
        probe.maxRows());
  }

  private static Layout withMark(PhysicalNode.HashJoin join, Layout layout, boolean nullable) {
    Join.Mark mark = join.mark();
    return mark == null
        ? layout
        : layout.with(mark.column(), ColumnShape.of(SqlType.BOOLEAN).withNullable(nullable));
  }

  private static Flow pairs(
      PhysicalNode.HashJoin join,
      Built built,
      Flow probe,
      OperatorProfile profile,
      OperatorContext context) {
    Layout build = built.layout();
    PairJoin pairs =
        new PairJoin(
            join,
            Matching.of(built.table(), probe.layout(), build, join.residual(), context),
            probe.layout(),
            build);
    long buildRows = built.table().rows().rowCount();
    // The cast saturates.
    long maxRows =
        built.table().isUnique()
            ? probe.maxRows()
            : (long) Math.nextUp((double) probe.maxRows() * buildRows);
    Flow matched =
        probe.then(
            pairs,
            profile,
            probe.layout().concat(join.keepsUnmatchedProbe() ? build.nullable() : build),
            maxRows);
    return join.keepsUnmatchedBuild()
        ? matched.followedBy(
            Flow.from(
                pairs.unmatchedBuildRows(),
                profile,
                probe.layout().nullable().concat(build),
                buildRows))
        : matched;
  }
}
