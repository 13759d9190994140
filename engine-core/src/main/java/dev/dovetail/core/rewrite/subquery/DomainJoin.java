package dev.dovetail.core.rewrite.subquery;

import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.EqualValues;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.ColumnRenaming;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.RecursiveUnion;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.Series;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.UnionAll;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.RewriteContext;
import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * The general way to decorrelate. The <em>domain</em> is the set of distinct bindings that the left
 * input has. The subquery is rewritten to compute its rows for all of them at once, each row tagged
 * with its binding, and the left input joins with that on the tag:
 *
 * <pre>
 * With outer = left
 *   With domain = SELECT DISTINCT x FROM outer
 *     outer JOIN (subquery, its leaves crossed with domain) ON outer.x IS NOT DISTINCT FROM tag
 * </pre>
 *
 * <p>Inside, an outer column is read from the tag, and whatever looks at several rows (an
 * aggregate, a window, a limit, a join) is confined to rows of one tag. Pushing filters down
 * afterwards turns the cross products into joins.
 */
final class DomainJoin {

  private static final String DOMAIN = "domain";

  /** A plan for all bindings. {@code tag.get(i)} holds the value of the i-th outer column. */
  private record Tagged(Plan plan, List<Column> tag) {}

  private final RewriteContext context;
  private final Correlation correlation;
  private final List<Column> outerColumns;
  private final int domainId;
  private final List<Column> domainColumns;
  private final Map<Integer, List<Column>> tagsOfDefinitions = new HashMap<>();

  private DomainJoin(Correlation correlation, List<Column> outerColumns, RewriteContext context) {
    this.context = context;
    this.correlation = correlation;
    this.outerColumns = outerColumns;
    domainId = context.ids().nextId();
    domainColumns = freshTag();
  }

  /** If {@code gated}, the final join is left dependent, for {@link GateSubqueries}. */
  static Plan unnest(Join join, boolean gated, RewriteContext context) {
    Correlation correlation = new Correlation(join);
    Plan left = withBindingsApart(join.left(), correlation, context.ids());
    List<Column> added = left.output().subList(join.left().output().size(), left.output().size());
    return new DomainJoin(correlation, Conditions.concat(correlation.columns(), added), context)
        .build(join.withInputs(List.of(left, join.right())), gated);
  }

  /**
   * Adds columns that tell apart left rows whose outer columns are equal, but which must not share
   * a result. For a volatile subquery that is a row number. Otherwise it is the text of each value
   * that has an equal which acts differently: 0 and -0, or a month and 30 days.
   */
  private static Plan withBindingsApart(Plan left, Correlation correlation, IdAllocator ids) {
    if (correlation.isVolatile()) {
      return PerBinding.numbered(left, List.of(), List.of(), ids);
    }
    List<Project.Assignment> spellings = new ArrayList<>();
    for (Column column : correlation.columns()) {
      if (!EqualValues.areIdentical(column)) {
        spellings.add(
            new Project.Assignment(
                ids.newColumn("spelling", SqlType.VARCHAR), EqualValues.spellingOf(column)));
      }
    }
    return Project.extend(left, spellings);
  }

  private Plan build(Join join, boolean gated) {
    SharedInput outer = new SharedInput(join.left(), context.ids());
    Plan domain = new Aggregate(bindings(outer, join), domainColumns, List.of());
    return outer.defineAbove(
        new With(domainId, DOMAIN, domain, joinOnTag(outer.read(), join, gated)));
  }

  /** The outer columns of the left rows that pass the guards. */
  private Plan bindings(SharedInput outer, Join join) {
    List<Expr> guards = join.guards();
    Map<Column, Column> read = Projections.pair(outerColumns, domainColumns);
    Set<Column> tested = NodeExpressions.columnsOf(guards);
    tested.retainAll(new HashSet<>(join.left().output()));
    tested.forEach(column -> read.computeIfAbsent(column, context.ids()::copyOf));
    return Filter.of(outer.read(read), Conditions.substitute(guards, read));
  }

  private Plan joinOnTag(Plan left, Join join, boolean gated) {
    if (!gated
        && join.kind() == JoinKind.INNER
        && join.right() instanceof Aggregate aggregate
        && aggregate.keys().isEmpty()) {
      // The left rows can stand in for the domain in supplying the bindings that have no group.
      Tagged groups = groups(aggregate);
      return Filter.of(
          PerBinding.aggregate(
              left,
              (Aggregate) groups.plan(),
              sameBinding(outerColumns, groups.tag()),
              context.ids()),
          join.conditions());
    }
    Tagged right = tag(join.right());
    Join joined =
        join.withConditionsAfterGuards(sameBinding(outerColumns, right.tag()))
            .withInputs(List.of(left, right.plan()));
    return gated ? new DependentJoin(joined) : joined;
  }

  private Tagged tag(Plan plan) {
    context.cancellation().check();
    if (!correlation.reaches(plan)) {
      Tagged domain = domain();
      return new Tagged(new Join(JoinKind.INNER, plan, domain.plan(), List.of()), domain.tag());
    }
    return switch (plan) {
      case Filter filter -> above(filter, input -> Filter.of(input.plan(), filter.conditions()));
      case Project project ->
          above(project, input -> Project.extend(input.plan(), Projections.defined(project)));
      case Sort sort -> tag(sort.input());
      case Window window ->
          above(
              window,
              input ->
                  new Window(
                      input.plan(),
                      Conditions.concat(input.tag(), window.partition()),
                      window.order(),
                      window.calls()));
      case Limit limit ->
          above(limit, input -> PerBinding.limit(limit, input.plan(), input.tag(), context.ids()));
      case Aggregate aggregate -> aggregate(aggregate);
      case Join join -> join(join);
      case DependentJoin(Join join) -> {
        Tagged joined = join(join);
        yield new Tagged(new DependentJoin((Join) joined.plan()), joined.tag());
      }
      case UnionAll union -> union(union);
      case RecursiveUnion recursion -> recursion(recursion);
      case Series series -> above(series, input -> series.withInputs(List.of(input.plan())));
      case With with -> with(with);
      case SharedScan scan -> sharedScan(scan);
      case Scan _, Values _ ->
          throw new AssertionError("cannot read an outer column here: " + plan);
    };
  }

  /** Rebuilds a node on its tagged input, reading the tag in place of the outer columns. */
  private Tagged above(Plan node, Function<Tagged, Plan> rebuild) {
    Tagged input = tag(node.inputs().getFirst());
    return new Tagged(readingTag(rebuild.apply(input), input.tag()), input.tag());
  }

  private Tagged groups(Aggregate aggregate) {
    return above(
        aggregate,
        input ->
            new Aggregate(
                input.plan(), Conditions.concat(input.tag(), aggregate.keys()), aggregate.calls()));
  }

  private Tagged aggregate(Aggregate aggregate) {
    Tagged grouped = groups(aggregate);
    if (!aggregate.keys().isEmpty()) {
      return grouped;
    }
    Tagged domain = domain();
    return new Tagged(
        PerBinding.aggregate(
            domain.plan(),
            (Aggregate) grouped.plan(),
            sameBinding(domain.tag(), grouped.tag()),
            context.ids()),
        domain.tag());
  }

  private Tagged join(Join join) {
    if (join.kind() != JoinKind.FULL && !correlation.reaches(join.right())) {
      return above(join, left -> join.withInputs(List.of(left.plan(), join.right())));
    }
    Tagged right = tag(join.right());
    if (join.kind() == JoinKind.INNER && !correlation.reaches(join.left())) {
      return new Tagged(
          readingTag(join.withInputs(List.of(join.left(), right.plan())), right.tag()),
          right.tag());
    }
    Tagged joined =
        above(
            join,
            left ->
                join.withConditionsAfterGuards(sameBinding(left.tag(), right.tag()))
                    .withInputs(List.of(left.plan(), right.plan())));
    if (join.kind() != JoinKind.FULL) {
      return joined;
    }
    List<Column> tag = freshTag();
    List<Project.Assignment> fromEitherSide = new ArrayList<>();
    for (int i = 0; i < tag.size(); i++) {
      fromEitherSide.add(
          new Project.Assignment(
              tag.get(i), new Coalesce(List.of(joined.tag().get(i), right.tag().get(i)))));
    }
    return new Tagged(Project.extend(joined.plan(), fromEitherSide), tag);
  }

  private Tagged union(UnionAll union) {
    List<Plan> inputs = new ArrayList<>();
    List<List<Column>> inputColumns = new ArrayList<>();
    for (int i = 0; i < union.inputs().size(); i++) {
      Tagged input = tag(union.inputs().get(i));
      inputs.add(input.plan());
      inputColumns.add(Conditions.concat(union.inputColumns().get(i), input.tag()));
    }
    List<Column> tag = freshTag();
    return new Tagged(
        new UnionAll(inputs, Conditions.concat(union.output(), tag), inputColumns), tag);
  }

  /**
   * All bindings go through their rounds together. A step such as a count makes rows out of none,
   * so its rows are kept only for the bindings whose recursion has not ended.
   */
  private Tagged recursion(RecursiveUnion recursion) {
    List<Column> tag = freshTag();
    tagsOfDefinitions.put(recursion.id(), tag);
    Tagged base = tag(recursion.base());
    Tagged step = tag(recursion.step());
    Tagged running =
        sharedScan(new SharedScan(recursion.id(), recursion.name(), List.of(), List.of()));
    return new Tagged(
        new RecursiveUnion(
            recursion.id(),
            recursion.name(),
            recursion.distinct(),
            Conditions.concat(recursion.output(), tag),
            base.plan(),
            Conditions.concat(recursion.baseColumns(), base.tag()),
            new Join(
                JoinKind.SEMI, step.plan(), running.plan(), sameBinding(step.tag(), running.tag())),
            Conditions.concat(recursion.stepColumns(), step.tag())),
        tag);
  }

  private Tagged with(With with) {
    Plan definition = with.definition();
    if (correlation.reaches(definition)) {
      Tagged tagged = tag(definition);
      tagsOfDefinitions.put(with.id(), tagged.tag());
      definition = tagged.plan();
    }
    Tagged body = tag(with.body());
    return new Tagged(new With(with.id(), with.name(), definition, body.plan()), body.tag());
  }

  private Tagged sharedScan(SharedScan scan) {
    List<Column> tag = freshTag();
    List<Column> sources =
        Conditions.concat(scan.sources(), Objects.requireNonNull(tagsOfDefinitions.get(scan.id())));
    return new Tagged(
        new SharedScan(scan.id(), scan.name(), Conditions.concat(scan.output(), tag), sources),
        tag);
  }

  private Tagged domain() {
    List<Column> tag = freshTag();
    return new Tagged(new SharedScan(domainId, DOMAIN, tag, domainColumns), tag);
  }

  private List<Column> freshTag() {
    return outerColumns.stream()
        .map(column -> context.ids().newColumn(DOMAIN, column.name(), column.type()))
        .toList();
  }

  private Plan readingTag(Plan node, List<Column> tag) {
    return new ColumnRenaming(Projections.pair(outerColumns, tag)).of(node);
  }

  /** NULL is a binding like any other, so this is not {@code =}. */
  private static List<Expr> sameBinding(List<Column> left, List<Column> right) {
    List<Expr> conditions = new ArrayList<>();
    for (int i = 0; i < left.size(); i++) {
      conditions.add(Comparison.notDistinct(left.get(i), right.get(i)));
    }
    return conditions;
  }
}
