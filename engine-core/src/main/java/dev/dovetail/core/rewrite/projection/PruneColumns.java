package dev.dovetail.core.rewrite.projection;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.RecursiveUnion;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.Series;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.Sort;
import dev.dovetail.core.plan.UnionAll;
import dev.dovetail.core.plan.Values;
import dev.dovetail.core.plan.Window;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.Projections;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Removes the columns that nothing reads, then the nodes that only served to add them: a
 * projection, a window, a shared definition, or a join that keeps each left row exactly once.
 */
public final class PruneColumns {
  /** Ids are unique and readers are visited before what they read, so one set serves throughout. */
  private final Set<Column> needed;

  private final Set<Integer> neededDefinitions = new HashSet<>();

  private final PlanProperties properties;

  private PruneColumns(List<Column> resultColumns, PlanProperties properties) {
    this.properties = properties;
    needed = new HashSet<>(resultColumns);
  }

  public static Plan apply(Plan plan, RewriteContext context) {
    return new PruneColumns(context.resultColumns(), context.properties()).prune(plan);
  }

  public static Plan keeping(List<Column> resultColumns, Plan plan) {
    return new PruneColumns(resultColumns, new PlanProperties()).prune(plan);
  }

  private Plan prune(Plan plan) {
    return switch (plan) {
      case Scan scan ->
          needed.containsAll(scan.output())
              ? scan
              : new Scan(
                  scan.table(),
                  scan.alias(),
                  kept(scan, scan.output()),
                  kept(scan, scan.ordinals()));
      case Values values ->
          needed.containsAll(values.output())
              ? values
              : new Values(
                  kept(values, values.output()),
                  values.rows().stream().map(row -> kept(values, row)).toList());
      case SharedScan scan -> sharedScan(scan);
      case UnionAll union ->
          pruneInputs(
              needed.containsAll(union.output())
                  ? union
                  : new UnionAll(
                      union.inputs(),
                      kept(union, union.output()),
                      union.inputColumns().stream()
                          .map(supplied -> kept(union, supplied))
                          .toList()));
      case Filter _, Sort _, Limit _, Series _ -> pruneInputs(plan);
      case Project project -> project(project);
      case Aggregate aggregate -> aggregate(aggregate);
      case Window window -> window(window);
      case Join join -> join(plan, join);
      case DependentJoin dependent -> join(plan, dependent.join());
      case With with -> with(with);
      case RecursiveUnion recursion -> recursion(recursion);
    };
  }

  private Plan pruneInputs(Plan node) {
    noteReads(node);
    return node.mapInputs(this::prune);
  }

  private void noteReads(Plan node) {
    for (Expr expr : NodeExpressions.of(node)) {
      expr.collectColumns(needed);
    }
  }

  private Plan sharedScan(SharedScan scan) {
    List<Column> sources = kept(scan, scan.sources());
    needed.addAll(sources);
    neededDefinitions.add(scan.id());
    return sources.size() == scan.sources().size()
        ? scan
        : new SharedScan(scan.id(), scan.name(), kept(scan, scan.output()), sources);
  }

  private Plan project(Project project) {
    List<Project.Assignment> assignments =
        keptOf(project.assignments(), Project.Assignment::column);
    if (assignments.stream().allMatch(Project.Assignment::isPassThrough)) {
      return prune(project.input());
    }
    return pruneInputs(
        assignments.size() == project.assignments().size()
            ? project
            : new Project(project.input(), assignments));
  }

  private Plan aggregate(Aggregate aggregate) {
    List<AggregateCall> calls = keptOf(aggregate.calls(), AggregateCall::column);
    if (calls.isEmpty() && aggregate.keys().isEmpty()) {
      return Values.singleRow();
    }
    return pruneInputs(
        calls.size() == aggregate.calls().size()
            ? aggregate
            : new Aggregate(aggregate.input(), aggregate.keys(), calls));
  }

  private Plan window(Window window) {
    List<WindowCall> calls = keptOf(window.calls(), WindowCall::column);
    if (calls.isEmpty()) {
      return prune(window.input());
    }
    return pruneInputs(
        calls.size() == window.calls().size()
            ? window
            : new Window(window.input(), window.partition(), window.order(), calls));
  }

  private Plan join(Plan node, Join join) {
    boolean unused =
        switch (join.kind()) {
          case MARK -> !needed.contains(join.output().getLast());
          case SINGLE -> Collections.disjoint(needed, join.right().output());
          case LEFT ->
              Collections.disjoint(needed, join.right().output())
                  && properties.matchesAtMostOne(join);
          case INNER, FULL, SEMI, ANTI -> false;
        };
    if (unused) {
      return prune(join.left());
    }
    if (node instanceof DependentJoin && PlanWalk.contains(join.right(), Projections::isVolatile)) {
      // An unread column may be all that makes the subquery run anew for each row.
      PlanWalk.forEach(join.right(), each -> needed.addAll(NodeExpressions.columnsDefined(each)));
    }
    noteReads(node);
    Plan right = prune(join.right()); // First, because a subquery reads columns of the left.
    Plan left = prune(join.left());
    if (node instanceof Join
        && join.kind() == JoinKind.INNER
        && (addsNothing(left) || addsNothing(right))) {
      return Filter.of(addsNothing(left) ? right : left, join.conditions());
    }
    return left == join.left() && right == join.right()
        ? node
        : node.withInputs(List.of(left, right));
  }

  private static boolean addsNothing(Plan plan) {
    return plan instanceof Values values && values.output().isEmpty() && values.rows().size() == 1;
  }

  /**
   * A column that the step reads from one round is needed of the next, so pruning repeats until no
   * more are found. UNION compares whole rows, and needs them all.
   */
  private Plan recursion(RecursiveUnion recursion) {
    if (recursion.distinct()) {
      needed.addAll(recursion.output());
    }
    RecursiveUnion narrow = recursion.mapColumns(columns -> kept(recursion, columns));
    noteReads(narrow);
    Plan step = prune(recursion.step());
    if (kept(recursion, recursion.output()).size() > narrow.output().size()) {
      return recursion(recursion);
    }
    Plan base = prune(recursion.base());
    return base == recursion.base()
            && step == recursion.step()
            && narrow.output().equals(recursion.output())
        ? recursion
        : narrow.withInputs(List.of(base, step));
  }

  private Plan with(With with) {
    Plan body = prune(with.body());
    if (!neededDefinitions.contains(with.id())) {
      return body;
    }
    Plan definition = prune(with.definition());
    return body == with.body() && definition == with.definition()
        ? with
        : with.withInputs(List.of(definition, body));
  }

  /** Of items that stand in step with the node's output, those whose column is needed. */
  private <T> List<T> kept(Plan node, List<T> items) {
    List<T> kept = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      if (needed.contains(node.output().get(i))) {
        kept.add(items.get(i));
      }
    }
    return kept;
  }

  private <T> List<T> keptOf(List<T> items, Function<T, Column> column) {
    List<T> kept = new ArrayList<>(items);
    kept.removeIf(item -> !needed.contains(column.apply(item)));
    return kept;
  }
}
