package dev.dovetail.core.estimate;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Limit;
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
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Follows a column down to the node that defines it, and estimates its values on the way up. */
final class ColumnEstimator {
  private static final double UNKNOWN_DISTINCT = 100;

  private final CardinalityEstimator estimator;
  private final Map<Plan, Map<Column, ColumnEstimate>> estimates = new IdentityHashMap<>();
  private final Map<Plan, BitSet> outputIds = new IdentityHashMap<>();

  ColumnEstimator(CardinalityEstimator estimator) {
    this.estimator = estimator;
  }

  /** Looks columns up in whichever of the plans outputs them. */
  Function<Column, ColumnEstimate> in(List<Plan> plans) {
    return column -> {
      for (Plan plan : plans) {
        if (outputs(plan, column)) {
          return of(plan, column);
        }
      }
      // A column of an enclosing query, before decorrelation.
      return ColumnEstimate.computed(UNKNOWN_DISTINCT, Spread.UNKNOWN);
    };
  }

  Function<Column, ColumnEstimate> in(Plan plan) {
    return in(List.of(plan));
  }

  boolean outputs(Plan plan, Column column) {
    return outputIds(plan).get(column.id());
  }

  private BitSet outputIds(Plan plan) {
    BitSet known = outputIds.get(plan);
    if (known != null) {
      return known;
    }
    BitSet ids = new BitSet();
    if (plan instanceof Join join && join.kind().outputsRight()) {
      ids.or(outputIds(join.left()));
      ids.or(outputIds(join.right()));
    } else {
      plan.output().forEach(column -> ids.set(column.id()));
    }
    outputIds.put(plan, ids);
    return ids;
  }

  private ColumnEstimate of(Plan plan, Column column) {
    Map<Column, ColumnEstimate> known = estimates.computeIfAbsent(plan, _ -> new HashMap<>());
    ColumnEstimate estimate = known.get(column);
    if (estimate == null) {
      estimate = derive(plan, column).withDistinctAtMost(estimator.rows(plan));
      known.put(column, estimate);
    }
    return estimate;
  }

  private ColumnEstimate derive(Plan plan, Column column) {
    ColumnEstimate.Origin here = new ColumnEstimate.Origin(plan, column, List.of(), true);
    return switch (plan) {
      case Scan scan -> {
        ColumnStatistics statistics = scan.statisticsOf(column);
        double distinct = scan.distinctCountOf(column);
        double nullShare = statistics.nullCount() / estimator.rows(scan);
        yield new ColumnEstimate(
            here,
            distinct,
            distinct,
            nullShare,
            Spread.of(statistics, column.type()),
            scan.table().runLength(scan.ordinalOf(column)));
      }
      case Values values ->
          ColumnEstimate.computed(values.rows().size(), Spread.UNKNOWN).from(here);
      case Filter filter -> filtered(filter, column);
      case Project project -> {
        Expr value = project.assignments().get(project.output().indexOf(column)).value();
        yield ComputedValues.of(value, in(project.input()));
      }
      case Join join -> joined(join, column);
      case DependentJoin dependent -> of(dependent.join(), column);
      case Aggregate aggregate -> aggregated(aggregate, column).from(here).withRun(1);
      case Window window ->
          outputs(window.input(), column) ? of(window.input(), column) : windowed(window);
      case Sort sort -> of(sort.input(), column);
      case Limit limit -> of(limit.input(), column);
      case UnionAll union -> united(union, union.output().indexOf(column)).from(here);
      case RecursiveUnion _ -> ColumnEstimate.computed(estimator.rows(plan), Spread.UNKNOWN);
      case Series series -> in(series.input()).apply(column);
      case With with -> of(with.body(), column);
      case SharedScan shared -> {
        Column source = shared.sources().get(shared.output().indexOf(column));
        Plan definition = estimator.definitionOf(shared);
        yield in(definition == null ? List.of() : List.of(definition)).apply(source).from(here);
      }
    };
  }

  private ColumnEstimate filtered(Filter filter, Column column) {
    Selectivity onColumn = new Selectivity(in(filter.input()));
    double ownShare =
        onColumn.apply(
            filter.conditions().stream()
                .filter(condition -> condition.contains(column::equals))
                .filter(condition -> condition.columns().size() == 1)
                .toList());
    ColumnEstimate estimate =
        onColumn
            .column(column)
            .thinned(estimator.rows(filter.input()) * ownShare, estimator.rows(filter), 1);
    return filter.input() instanceof Scan scan
        ? estimate.from(new ColumnEstimate.Origin(scan, column, filter.conditions(), true))
        : estimate;
  }

  private ColumnEstimate joined(Join join, Column column) {
    boolean fromLeft = outputs(join.left(), column);
    if (!fromLeft && join.kind() == JoinKind.MARK) {
      return ColumnEstimate.computed(2, Spread.UNKNOWN);
    }
    Plan side = fromLeft ? join.left() : join.right();
    ColumnEstimate estimate = of(side, column);
    double together = Double.POSITIVE_INFINITY;
    for (Expr condition : join.conditions()) {
      if (Conjunction.asEquality(condition) instanceof Comparison(_, Column left, Column right)) {
        boolean leftIsOwn = outputs(side, left);
        together = Math.min(together, in(join.inputs()).apply(leftIsOwn ? left : right).run());
      }
    }
    estimate =
        estimate.thinned(
            estimator.rows(side), estimator.rows(join), Double.isInfinite(together) ? 1 : together);
    estimate = estimate.withRun(Math.max(estimate.run(), inheritedRun(join, side)));
    if (!fromLeft && join.kind().padsRight()) {
      return estimate.padded(1 - estimator.matchedShare(join));
    }
    if (join.kind() == JoinKind.INNER || join.kind() == JoinKind.SEMI) {
      for (Expr condition : join.conditions()) {
        Comparison equality = Conjunction.asEquality(condition);
        if (equality != null && equality.children().contains(column)) {
          Expr partner = equality.left().equals(column) ? equality.right() : equality.left();
          estimate = estimate.equatedWith(ComputedValues.of(partner, in(join.inputs())));
        } else if (equality instanceof Comparison(_, Column left, Column right)) {
          Function<Column, ColumnEstimate> inputs = in(join.inputs());
          estimate = alongWithKey(estimate, inputs.apply(left), inputs.apply(right));
          estimate = alongWithKey(estimate, inputs.apply(right), inputs.apply(left));
        }
      }
    }
    return estimate;
  }

  /**
   * If a join keeps one stretch of an ascending key, it keeps the same stretch of each column that
   * ascends with it. Five years of sales leave five of a calendar's two hundred years.
   */
  private static ColumnEstimate alongWithKey(
      ColumnEstimate values, ColumnEstimate key, ColumnEstimate partner) {
    if (!(key.spread() instanceof Spread.Even keys
        && partner.spread() instanceof Spread.Even used
        && values.spread() instanceof Spread.Even own)) {
      return values;
    }
    double from = keys.shareBelow(used.low());
    double to = keys.shareBelow(used.high());
    Scan table = to > from && to - from < 0.5 ? ascendingIn(key) : null;
    if (table == null || ascendingIn(values) != table) {
      return values;
    }
    Column column = Objects.requireNonNull(values.origin()).column();
    Spread.Even whole =
        Spread.of(table.statisticsOf(column), column.type()) instanceof Spread.Even stored
            ? stored
            : own;
    double low = Math.max(own.low(), whole.low() + from * whole.width());
    double high = Math.min(own.high(), whole.low() + to * whole.width());
    return low < high
        ? values.within(new Spread.Even(low, high), (high - low) / own.width())
        : values;
  }

  /** The table in which the column is stored in ascending order, or null. */
  private static @Nullable Scan ascendingIn(ColumnEstimate values) {
    return values.origin() != null
            && values.origin().asKey() instanceof FilterSampler.Key key
            && key.scan().statisticsOf(key.column()).sorted()
        ? key.scan()
        : null;
  }

  /** The columns of a dimension repeat for as long as the key that refers to it does. */
  private double inheritedRun(Join join, Plan side) {
    if (join.kind() == JoinKind.INNER
        && join.conditions().size() == 1
        && Conjunction.asEquality(join.conditions().getFirst())
            instanceof Comparison(_, Column left, Column right)) {
      boolean leftIsOwn = outputs(side, left);
      if (in(join.inputs()).apply(leftIsOwn ? left : right).distinct() > estimator.rows(side) / 2) {
        return in(join.inputs()).apply(leftIsOwn ? right : left).run();
      }
    }
    return 1;
  }

  private ColumnEstimate aggregated(Aggregate aggregate, Column column) {
    double groups = estimator.rows(aggregate);
    double groupSize = estimator.rows(aggregate.input()) / groups;
    for (AggregateCall call : aggregate.calls()) {
      if (call.column().equals(column)) {
        return ComputedValues.ofAggregate(call, groups, groupSize, in(aggregate.input()));
      }
    }
    return in(aggregate.input()).apply(column);
  }

  /** A window's results are taken to vary as much as its row numbers do. */
  private ColumnEstimate windowed(Window window) {
    double partitionSize =
        estimator.rows(window.input()) / estimator.groups(window.input(), window.partition());
    boolean ranks = window.calls().stream().allMatch(call -> call.arguments().isEmpty());
    return ColumnEstimate.computed(
        partitionSize, ranks ? new Spread.Even(1, partitionSize + 1) : Spread.UNKNOWN);
  }

  /** Branches are taken to draw on one domain, unless each supplies a constant such as a label. */
  private ColumnEstimate united(UnionAll union, int position) {
    double domain = 1;
    double distinct = 0;
    double constants = 0;
    double nulls = 0;
    Spread spread = Spread.UNKNOWN;
    for (int i = 0; i < union.inputs().size(); i++) {
      Plan input = union.inputs().get(i);
      ColumnEstimate branch = in(input).apply(union.inputColumns().get(i).get(position));
      if (branch.domain() > domain) {
        domain = branch.domain();
        spread = branch.spread();
      }
      constants += branch.domain() == 1 ? 1 : 0;
      distinct += branch.distinct();
      nulls += branch.nullShare() * estimator.rows(input);
    }
    return new ColumnEstimate(
        null, Math.max(domain, constants), distinct, nulls / estimator.rows(union), spread);
  }
}
