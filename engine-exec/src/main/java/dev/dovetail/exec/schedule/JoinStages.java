package dev.dovetail.exec.schedule;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.joinfilter.KeySource;
import dev.dovetail.exec.operator.join.CandidateIndex;
import dev.dovetail.exec.operator.join.DropNullKeys;
import dev.dovetail.exec.operator.join.ExistenceJoin;
import dev.dovetail.exec.operator.join.IntersectionIndex;
import dev.dovetail.exec.operator.join.JoinTable;
import dev.dovetail.exec.operator.join.MarkingJoin;
import dev.dovetail.exec.operator.join.Matching;
import dev.dovetail.exec.operator.join.PairJoin;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.physical.PairSearch;
import dev.dovetail.exec.physical.PhysicalNode;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.profile.OperatorProfile;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes each join's stages: one that builds its table, once, and the right kind of probe. */
final class JoinStages {
  /** A finished build side. */
  record Built(JoinTable table, Layout layout) {}

  private final Function<PhysicalNode, Stage<Flow>> inputs;
  private final RunContext run;
  private final Map<Integer, Stage<Built>> builds = new HashMap<>();
  private BiConsumer<KeySource, Built> listener = (_, _) -> {};

  JoinStages(Function<PhysicalNode, Stage<Flow>> inputs, RunContext run) {
    this.inputs = inputs;
    this.run = run;
  }

  /** Takes over build sides, by the ids of their joins. */
  void reuse(Map<Integer, Stage<Built>> finished) {
    builds.putAll(finished);
  }

  /** Names who is told of each finished build side. */
  void reportTo(BiConsumer<KeySource, Built> changed) {
    listener = changed;
  }

  /** The build side's stage, which a scan that wants its keys may ask for before the join does. */
  Stage<Built> build(PhysicalNode.HashJoin join) {
    Stage<Built> stage = builds.get(join.id());
    if (stage == null) {
      KeySource source = run.routes().sourceOf(join);
      run.sources().begin(source);
      stage =
          inputs
              .apply(join.build())
              .then(input -> index(join, input.keep(join.build().output())))
              .map(built -> {
                run.sources().finish(source, built.table().rows().rowCount());
                listener.accept(source, built);
                return built;
              });
      builds.put(join.id(), stage);
    }
    return stage;
  }

  private Stage<Built> index(PhysicalNode.HashJoin join, Flow input) {
    Flow flow = withoutNullKeys(join, NullKeyCounts.ofBuildSide(input, join, run));
    OperatorContext context = run.contextOf(join);
    return run.collect(flow, join)
        .then(collector ->
            run.charged(
                join,
                () -> new JoinTable(collector.rows(), flow.layout(), join.keys(), null, context)))
        .map(table -> new Built(table, flow.layout()));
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

  Stage<Flow> open(PhysicalNode.HashJoin join) {
    if ((join.keepsUnmatchedProbe() || (isNeverEmpty(join.build()) && !closesCycle(join)))
        && run.isSelfContained(join.build())
        && run.isSelfContained(join.probe())) {
      Stage<Built> build = build(join);
      Stage<Flow> probe = inputs.apply(join.probe());
      return Stage.after(List.of(build, probe), () -> probe(join, build.result(), probe.result()));
    }
    // The build side goes first, as its keys may filter the probe side, or make it needless.
    return build(join)
        .then(built ->
            built.table().rows().rowCount() == 0 && !join.keepsUnmatchedProbe()
                ? Stage.done(new Flow(Layout.ofTypes(join.output()), List.of(), 0))
                : inputs.apply(join.probe()).then(probe -> probe(join, built, probe)));
  }

  private static boolean closesCycle(PhysicalNode.HashJoin join) {
    return join.probe() instanceof PhysicalNode.HashJoin paths
        && paths.search() instanceof PairSearch.Intersection;
  }

  /** True of an aggregate without keys, as in a scalar subquery. */
  private static boolean isNeverEmpty(PhysicalNode node) {
    return node instanceof PhysicalNode.Project project
        ? isNeverEmpty(project.input())
        : node instanceof PhysicalNode.Group group && group.keys().isEmpty();
  }

  private Stage<Flow> probe(PhysicalNode.HashJoin join, Built built, Flow input) {
    Flow probe = NullKeyCounts.ofProbeSide(input, join, run);
    OperatorProfile profile = run.profile().of(join);
    OperatorContext context = run.contextOf(join);
    if (join.kind().outputsRight()) {
      return indexing(join, () -> pairs(join, built, probe, profile, context));
    }
    if (join.buildsLeft()) {
      MarkingJoin marking =
          new MarkingJoin(
              join.kind(),
              Matching.of(built.table(), probe.layout(), built.layout(), join.residual(), context));
      Layout output = withMark(join, built.layout(), false);
      return run.drain(probe, marking, join)
          .map(_ -> Flow.from(marking.result(), profile, output, built.table().rows().rowCount()));
    }
    return indexing(
        join,
        () -> {
          ExistenceJoin existence =
              new ExistenceJoin(
                  join.kind(),
                  join.residual(),
                  join.mark() == null ? Literal.TRUE : join.mark().test(),
                  join.search(),
                  built.table(),
                  probe.layout(),
                  built.layout(),
                  context);
          return probe.then(
              existence,
              profile,
              withMark(join, probe.layout(), existence.markCanBeNull()),
              probe.maxRows());
        });
  }

  /** Making the operator is real work if it builds an index for a search. */
  private Stage<Flow> indexing(PhysicalNode.HashJoin join, Supplier<Flow> operator) {
    return join.search() == null ? Stage.done(operator.get()) : run.charged(join, operator);
  }

  private static Layout withMark(PhysicalNode.HashJoin join, Layout layout, boolean nullable) {
    Join.Mark mark = join.mark();
    return mark == null
        ? layout
        : layout.with(mark.column(), ColumnShape.of(SqlType.BOOLEAN).withNullable(nullable));
  }

  private @Nullable CandidateIndex indexOf(
      PhysicalNode.HashJoin join, Built built, Layout probe, OperatorContext context) {
    return switch (join.search()) {
      case null -> null;
      case PairSearch.Intersection search -> {
        // The next join builds before it opens its probe side, which is this join.
        Built next = Objects.requireNonNull(builds.get(search.nextJoin())).result();
        yield built.table().isUnique()
            ? null
            : new IntersectionIndex(
                search,
                built.table(),
                probe,
                built.layout(),
                next.table().rows(),
                next.layout(),
                context);
      }
      default ->
          CandidateIndex.of(join.search(), false, built.table(), probe, built.layout(), context);
    };
  }

  private Flow pairs(
      PhysicalNode.HashJoin join,
      Built built,
      Flow probe,
      OperatorProfile profile,
      OperatorContext context) {
    Layout build = built.layout();
    CandidateIndex index = indexOf(join, built, probe.layout(), context);
    PairJoin pairs =
        new PairJoin(
            join,
            Matching.of(built.table(), probe.layout(), build, join.residual(), context)
                .through(index),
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
