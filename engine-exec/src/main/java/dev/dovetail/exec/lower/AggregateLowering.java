package dev.dovetail.exec.lower;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.FailureAnalysis;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Risk;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.physical.JoinKey;
import dev.dovetail.exec.physical.PhysicalNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Reduces an aggregation to what its operators take. Arguments are computed first; each DISTINCT
 * argument gets a flag on its first row in the group, which the call then has as its filter.
 */
record AggregateLowering(
    BiFunction<Plan, Set<Column>, PhysicalNode> inputs,
    NodeFactory nodes,
    CardinalityEstimator estimator,
    Settings settings) {

  private static final int CACHED_KEYS = 200_000;

  PhysicalNode lower(Aggregate aggregate, Set<Column> needed) {
    List<Project.Assignment> filters = new ArrayList<>();
    List<Project.Assignment> computed = new ArrayList<>();
    List<AggregateCall> calls =
        aggregate.calls().stream().map(call -> overColumns(call, filters, computed)).toList();
    Set<Column> kept = new HashSet<>(aggregate.keys());
    for (AggregateCall call : calls) {
      call.arguments().forEach(argument -> argument.collectColumns(kept));
      call.filter().collectColumns(kept);
      call.order().forEach(key -> kept.add(key.column()));
    }
    Set<Column> read =
        NodeFactory.plus(kept, computed.stream().map(Project.Assignment::value).toList());
    Set<Column> beneath =
        NodeFactory.plus(read, filters.stream().map(Project.Assignment::value).toList());
    filters.forEach(filter -> beneath.remove(filter.column()));
    PhysicalNode input =
        nodes.extend(
            nodes.extend(inputs.apply(aggregate.input(), beneath), read, filters), kept, computed);
    List<Column> output = aggregate.output().stream().filter(needed::contains).toList();
    if (calls.isEmpty() && !aggregate.keys().isEmpty()) {
      return new PhysicalNode.Distinct(
          nodes.header(estimator.rows(aggregate), output),
          input,
          aggregate.keys(),
          estimator.rows(aggregate),
          null);
    }

    List<Column> all = input.output().stream().filter(kept::contains).toList();
    if (groupsTwice(aggregate, calls, all)) {
      input =
          new PhysicalNode.Group(
              nodes.header(estimatedKeys(aggregate, all), all), input, all, List.of(), false);
      calls = calls.stream().map(call -> withoutDistinct(call, call.filter())).toList();
    }
    Map<List<Column>, Column> flags = new HashMap<>();
    List<AggregateCall> plain = new ArrayList<>();
    for (AggregateCall call : calls) {
      if (!call.distinct()) {
        plain.add(call);
        continue;
      }
      List<Column> keys = distinctKeys(aggregate, call);
      Column flag = flags.get(keys);
      if (flag == null) {
        flag = nodes.newColumn("first", SqlType.BOOLEAN);
        flags.put(keys, flag);
        List<Column> flagged = Stream.concat(input.output().stream(), Stream.of(flag)).toList();
        input =
            new PhysicalNode.Distinct(
                nodes.header(input.header().estimatedRows(), flagged),
                input,
                keys,
                estimatedKeys(aggregate, keys),
                flag);
      }
      plain.add(withoutDistinct(call, flag));
    }
    boolean streaming =
        settings.fastPaths()
            && aggregate.keys().size() == 1
            && arrivesInOrder(input, aggregate.keys().getFirst());
    return new PhysicalNode.Group(
        nodes.header(estimator.rows(aggregate), output), input, aggregate.keys(), plain, streaming);
  }

  /**
   * Fast path: if every call wants the same distinct rows, and they are too many for the cache, a
   * grouping by all columns finds them sooner than flags do, because it partitions its rows first.
   */
  private boolean groupsTwice(Aggregate aggregate, List<AggregateCall> calls, List<Column> all) {
    return settings.fastPaths()
        && !all.isEmpty()
        && calls.stream()
            .allMatch(call -> call.distinct() && distinctKeys(aggregate, call).containsAll(all))
        && estimatedKeys(aggregate, all) > CACHED_KEYS;
  }

  private static List<Column> distinctKeys(Aggregate aggregate, AggregateCall call) {
    return Stream.concat(
            aggregate.keys().stream(),
            call.arguments().stream().flatMap(argument -> argument.columns().stream()))
        .distinct()
        .toList();
  }

  private static AggregateCall withoutDistinct(AggregateCall call, Expr filter) {
    return new AggregateCall(
        call.column(), call.function(), call.arguments(), false, filter, call.order());
  }

  /** The distinct values of a call's argument, summed over the groups. */
  private double estimatedKeys(Aggregate aggregate, List<Column> keys) {
    return aggregate.input().output().containsAll(keys)
        ? estimator.groups(aggregate.input(), keys)
        : estimator.rows(aggregate.input());
  }

  /**
   * The call with columns or literals as its arguments and filter. A DISTINCT call has no filter
   * left.
   */
  private AggregateCall overColumns(
      AggregateCall call, List<Project.Assignment> filters, List<Project.Assignment> computed) {
    List<Expr> arguments = new ArrayList<>(call.arguments());
    Expr filter = call.filter();
    // Aggregates skip NULLs, so a filter can move into the argument. It must, if the argument may
    // fail on the rows filtered out, or if such a row could be the first of its value.
    if (!filter.equals(Literal.TRUE)
        && !arguments.isEmpty()
        && (call.distinct()
            || arguments.stream()
                .anyMatch(each -> FailureAnalysis.BY_TYPES.riskOf(each) != Risk.NONE))) {
      // Several arguments must agree on a row, so a volatile filter is computed ahead of them.
      boolean keepsNulls = call.function().has(AggregateFunction.Property.KEEPS_NULLS);
      if (filter.isVolatile() && (arguments.size() > 1 || keepsNulls)) {
        filter = nodes.columnFor(filter, filters);
      }
      arguments = AggregateCall.filtered(arguments, filter);
      filter = keepsNulls ? filter : Literal.TRUE;
    }
    UnaryOperator<Expr> simple =
        expr -> expr instanceof Literal ? expr : nodes.columnFor(expr, computed);
    return new AggregateCall(
        call.column(),
        call.function(),
        arguments.stream().map(simple).toList(),
        call.distinct(),
        simple.apply(filter),
        call.order());
  }

  /**
   * Whether the column is a stored integer that ascends, and nothing since has disturbed its order.
   */
  private static boolean arrivesInOrder(PhysicalNode node, Column column) {
    return switch (node) {
      case PhysicalNode.TableScan scan -> {
        ColumnStatistics statistics = scan.scan().statisticsOf(column);
        yield statistics.sorted() && statistics.range() != null && !statistics.unique();
      }
      case PhysicalNode.Filter filter -> arrivesInOrder(filter.input(), column);
      case PhysicalNode.Project project ->
          project.assignments().stream()
              .anyMatch(each ->
                  each.column().equals(column)
                      && each.value() instanceof Column source
                      && arrivesInOrder(project.input(), source));
      case PhysicalNode.HashJoin join -> {
        boolean keepsProbeOrder =
            join.kind() == JoinKind.INNER || !(join.buildsLeft() || join.kind().outputsRight());
        Column inProbe =
            join.kind() != JoinKind.INNER
                ? column
                : join.keys().stream()
                    .filter(key ->
                        key.build().equals(column) && key.nulls() == JoinKey.Nulls.NEVER_MATCH)
                    .map(JoinKey::probe)
                    .findFirst()
                    .orElse(column);
        yield keepsProbeOrder
            && join.probe().output().contains(inProbe)
            && arrivesInOrder(join.probe(), inProbe);
      }
      default -> false;
    };
  }
}
