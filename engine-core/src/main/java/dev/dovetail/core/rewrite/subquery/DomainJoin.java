package dev.dovetail.core.rewrite.subquery;

import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.ColumnRenaming;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanCopier;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.UnionAll;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
  private static final String OUTER = "outer";
  private static final String DOMAIN = "domain";

  /** A plan for all bindings. {@code tag.get(i)} holds the value of the i-th outer column. */
  private record Tagged(Plan plan, List<Column> tag) {}

  private final RewriteContext context;
  private final Correlation correlation;
  private final List<Column> outerColumns;
  private final int domainId;
  private final List<Column> domainColumns;
  private final Map<Integer, List<Column>> tagsOfDefinitions = new HashMap<>();

  private DomainJoin(Correlation correlation, RewriteContext context) {
    this.context = context;
    this.correlation = correlation;
    outerColumns = correlation.columns();
    domainId = context.ids().nextId();
    domainColumns = freshTag();
  }

  static Plan unnest(Join join, RewriteContext context) {
    return new DomainJoin(new Correlation(join), context).build(join);
  }

  /**
   * The leading conditions that read only the left row. Where they fail, the subquery is not run.
   */
  static List<Expr> guardsOf(Join join) {
    List<Column> left = join.left().output();
    return join.conditions().stream()
        .takeWhile(each -> Conditions.readsOnly(each, left) && !each.isVolatile())
        .toList();
  }

  private Plan build(Join join) {
    // The nodes above know the left columns by their ids, so the shared copy takes new ones.
    PlanCopier copier = new PlanCopier(context.ids());
    Plan outer = copier.copy(join.left());
    int outerId = context.ids().nextId();
    List<Column> leftColumns = join.left().output();
    Plan left =
        new SharedScan(
            outerId, OUTER, leftColumns, NodeExpressions.mapAll(leftColumns, copier::copyOf));
    Plan bindings = bindings(outerId, guardsOf(join), copier);
    Plan joined = joinOnTag(left, join);
    return new With(
        outerId,
        OUTER,
        outer,
        new With(domainId, DOMAIN, new Aggregate(bindings, domainColumns, List.of()), joined));
  }

  /** The outer columns of the left rows that pass the guards. */
  private Plan bindings(int outerId, List<Expr> guards, PlanCopier copier) {
    Map<Column, Column> read = Projections.pair(outerColumns, domainColumns);
    NodeExpressions.columnsOf(guards)
        .forEach(column -> read.computeIfAbsent(column, context.ids()::copyOf));
    List<Column> sources = read.keySet().stream().map(copier::copyOf).toList();
    return Filter.of(
        new SharedScan(outerId, OUTER, List.copyOf(read.values()), sources),
        Conditions.substitute(guards, read));
  }

  private Plan joinOnTag(Plan left, Join join) {
    if (join.kind() == JoinKind.INNER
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
    return new Join(
        join.kind(),
        left,
        right.plan(),
        Conditions.concat(sameBinding(outerColumns, right.tag()), join.conditions()),
        join.mark());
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
      case UnionAll union -> union(union);
      case With with -> with(with);
      case SharedScan scan -> sharedScan(scan);
      case Scan _, Values _, DependentJoin _ ->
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
                new Join(
                    join.kind(),
                    left.plan(),
                    right.plan(),
                    Conditions.concat(sameBinding(left.tag(), right.tag()), join.conditions()),
                    join.mark()));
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
