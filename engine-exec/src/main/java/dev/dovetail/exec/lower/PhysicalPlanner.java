package dev.dovetail.exec.lower;

import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.RecursiveUnion;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.Series;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.UnionAll;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.exec.physical.PhysicalNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Lowers each logical node to a physical one. On the way down it carries the columns that are still
 * needed above, so that an operator which stores rows stores no others.
 */
public final class PhysicalPlanner {
  private final CardinalityEstimator estimator;
  private final NodeFactory nodes = new NodeFactory();
  private final JoinLowering joins;
  private final AggregateLowering aggregates;
  private final Map<Integer, PhysicalNode> sharedDefinitions = new HashMap<>();

  public PhysicalPlanner(CardinalityEstimator estimator, Settings settings) {
    this.estimator = estimator;
    this.joins = new JoinLowering(this::lower, nodes, estimator, settings);
    this.aggregates = new AggregateLowering(this::lower, nodes, estimator, settings);
  }

  public PhysicalNode plan(Query query) {
    return lower(query.plan(), new HashSet<>(query.columns()));
  }

  /**
   * Lowers a query of which some parts have run. Each of those becomes the definition of a share,
   * and keeps its nodes' ids.
   */
  public PhysicalNode planRest(Query query, Map<SharedScan, PhysicalNode> finished) {
    finished.forEach((scan, definition) -> sharedDefinitions.put(scan.id(), definition));
    PhysicalNode plan = plan(query);
    for (Map.Entry<SharedScan, PhysicalNode> part : finished.entrySet()) {
      plan =
          new PhysicalNode.Share(
              nodes.header(plan.header().estimatedRows(), plan.output()),
              part.getKey().name(),
              part.getValue(),
              plan);
    }
    return plan;
  }

  /** The logical plan from which a join's build side was lowered. */
  public Plan buildSideOf(PhysicalNode.HashJoin join) {
    return joins.buildSideOf(join);
  }

  private PhysicalNode lower(Plan plan, Set<Column> needed) {
    return switch (plan) {
      case Scan scan ->
          new PhysicalNode.TableScan(header(scan, scan.output(), needed), scan, List.of());
      case Values values ->
          new PhysicalNode.ConstantRows(header(values, values.output(), needed), values);
      case Filter filter -> filter(filter, needed);
      case Project project -> project(project, needed);
      case Join join -> joins.lower(join, needed);
      case DependentJoin _ ->
          throw new IllegalStateException("decorrelation left a dependent join");
      case Aggregate aggregate -> {
        joins.expect(MatchLimit.under(aggregate));
        yield aggregates.lower(aggregate, needed);
      }
      case Window window -> window(window, needed);
      case Sort sort -> {
        PhysicalNode input = sortInput(sort, needed);
        yield new PhysicalNode.Sort(header(sort, input.output(), needed), input, sort.keys());
      }
      case Limit limit -> limit(limit, needed);
      case UnionAll union -> union(union, needed);
      case With with -> {
        PhysicalNode definition =
            lower(with.definition(), new HashSet<>(with.definition().output()));
        sharedDefinitions.put(with.id(), definition);
        joins.noteDefinition(with);
        PhysicalNode body = lower(with.body(), needed);
        yield new PhysicalNode.Share(
            header(with, body.output(), needed), with.name(), definition, body);
      }
      case RecursiveUnion recursion -> recursion(recursion, needed);
      case Series series -> {
        PhysicalNode input = lower(series.input(), NodeFactory.plus(needed, series.arguments()));
        yield new PhysicalNode.Expand(header(series, series.output(), needed), input, series);
      }
      case SharedScan read when !sharedDefinitions.containsKey(read.id()) ->
          new PhysicalNode.ReadRound(nodes.header(estimator.rows(read), read.output()), read);
      case SharedScan read ->
          new PhysicalNode.ReadShared(
              nodes.header(estimator.rows(read), read.output()),
              read.name(),
              Objects.requireNonNull(sharedDefinitions.get(read.id())),
              read.sources());
    };
  }

  private PhysicalNode.Header header(Plan plan, List<Column> available, Set<Column> needed) {
    return nodes.header(estimator.rows(plan), available.stream().filter(needed::contains).toList());
  }

  private PhysicalNode filter(Filter filter, Set<Column> needed) {
    // A volatile condition stays outside the scan, where no join filter can overtake it.
    if (filter.input() instanceof Scan scan
        && filter.conditions().stream().noneMatch(Expr::isVolatile)) {
      return new PhysicalNode.TableScan(
          header(filter, scan.output(), needed), scan, filter.conditions());
    }
    joins.expect(MatchLimit.under(filter));
    PhysicalNode input = lower(filter.input(), NodeFactory.plus(needed, filter.conditions()));
    return new PhysicalNode.Filter(
        header(filter, input.output(), needed), input, filter.conditions());
  }

  private PhysicalNode project(Project project, Set<Column> needed) {
    List<Project.Assignment> used =
        project.assignments().stream().filter(each -> needed.contains(each.column())).toList();
    PhysicalNode input =
        lower(
            project.input(),
            NodeFactory.plus(Set.of(), used.stream().map(Project.Assignment::value).toList()));
    return used.stream().allMatch(Project.Assignment::isPassThrough)
        ? input
        : new PhysicalNode.Project(header(project, project.output(), needed), input, used);
  }

  private PhysicalNode window(Window window, Set<Column> needed) {
    Set<Column> read = NodeFactory.plus(needed, window.partition());
    window.order().forEach(key -> read.add(key.column()));
    window.calls().forEach(call -> read.addAll(call.arguments()));
    PhysicalNode input = lower(window.input(), read);
    return new PhysicalNode.WindowCalls(
        header(window, window.output(), needed),
        input,
        window.partition(),
        window.order(),
        window.calls());
  }

  private PhysicalNode sortInput(Sort sort, Set<Column> needed) {
    return lower(
        sort.input(), NodeFactory.plus(needed, sort.keys().stream().map(SortKey::column).toList()));
  }

  private PhysicalNode limit(Limit limit, Set<Column> needed) {
    if (limit.input() instanceof Project project && project.input() instanceof Sort) {
      return project(
          new Project(
              new Limit(project.input(), limit.count(), limit.offset()), project.assignments()),
          needed);
    }
    if (limit.input() instanceof Sort sort && limit.count() != Limit.ALL) {
      PhysicalNode input = sortInput(sort, needed);
      return new PhysicalNode.TopN(
          header(limit, input.output(), needed), input, sort.keys(), limit.count(), limit.offset());
    }
    PhysicalNode input = lower(limit.input(), needed);
    return new PhysicalNode.Limit(
        header(limit, input.output(), needed), input, limit.count(), limit.offset());
  }

  private PhysicalNode union(UnionAll union, Set<Column> needed) {
    List<Integer> positions =
        IntStream.range(0, union.output().size())
            .filter(i -> needed.contains(union.output().get(i)))
            .boxed()
            .toList();
    List<PhysicalNode> branches = new ArrayList<>();
    List<List<Column>> branchColumns = new ArrayList<>();
    for (int branch = 0; branch < union.inputs().size(); branch++) {
      branchColumns.add(positions.stream().map(union.inputColumns().get(branch)::get).toList());
      branches.add(lower(union.inputs().get(branch), new HashSet<>(branchColumns.getLast())));
    }
    return new PhysicalNode.UnionAll(
        header(union, union.output(), needed), branches, branchColumns);
  }

  private PhysicalNode recursion(RecursiveUnion recursion, Set<Column> needed) {
    PhysicalNode base = lower(recursion.base(), new HashSet<>(recursion.baseColumns()));
    PhysicalNode step =
        joins.inStepOf(
            recursion, () -> lower(recursion.step(), new HashSet<>(recursion.stepColumns())));
    return new PhysicalNode.Recursion(
        header(recursion, recursion.output(), needed), recursion, base, step);
  }
}
