package dev.dovetail.core.estimate;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Aggregate;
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
import dev.dovetail.core.plan.properties.PlanProperties;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the rows of any node of any plan of one statement, remembering what it has worked out.
 *
 * <p>A filter on a table is evaluated whole on the table's sample ({@link Samples}), other filters
 * by formulas ({@link Selectivity}), and joins by the domains of their keys ({@link Conjunction}).
 * No estimate is below one row. Not thread-safe.
 */
public final class CardinalityEstimator {
  /** Keeps products of many tables finite, with room to add them up. */
  public static final double MOST_ROWS = 1e100;

  /** The rounds of a recursion, and the values of a series whose arguments are not constant. */
  private static final double ASSUMED_REPEATS = 10;

  private static final double UNKNOWN_ROWS = 1000;

  /** Whoever writes an anti join expects some rows to pass it. */
  private static final double LEAST_UNMATCHED = 0.05;

  private final PlanProperties properties;
  private final Samples samples;
  private final KeyMatch keyMatch;
  private final Overrides overrides = new Overrides();
  private final ColumnEstimator columns = new ColumnEstimator(this);
  private final Map<Plan, Double> rows = new IdentityHashMap<>();
  private final Map<Join, Double> matchedShares = new IdentityHashMap<>();
  private final Map<Plan, Map<List<Expr>, Plan>> filteredTables = new IdentityHashMap<>();

  public CardinalityEstimator(FilterSampler sampler, PlanProperties properties) {
    this.properties = properties;
    samples = new Samples(sampler);
    keyMatch = new KeyMatch(this, samples);
  }

  /** What is certain about the plans that this estimates. */
  public PlanProperties properties() {
    return properties;
  }

  public double rows(Plan plan) {
    return Math.max(1, expectedRows(plan));
  }

  public Overrides overrides() {
    return overrides;
  }

  /** Takes note of the true size of a part of the query that has run. */
  public void learn(SharedScan finished, long trueRows) {
    rows.put(finished, (double) Math.max(1, trueRows));
  }

  /**
   * Replaces a node's estimate, for the rest of the statement. Give inputs before their parents.
   */
  public void assume(Plan plan, double assumedRows) {
    if (Overrides.keepsRowCount(plan)) {
      assume(plan.inputs().getLast(), assumedRows);
    } else {
      overrides.scale(plan, Math.max(1, assumedRows) / expectedRows(plan));
    }
    rows.remove(plan);
  }

  /** The number of different values of a column, NULL aside. */
  public double distinctCount(Plan plan, Column column) {
    return columns.in(plan).apply(column).distinct();
  }

  /** The share of the input's rows for which all the conditions are TRUE. */
  public double selectivity(Plan input, List<Expr> conditions) {
    if (conditions.isEmpty()) {
      return 1;
    }
    List<Expr> equalities = new ArrayList<>();
    List<Expr> others = new ArrayList<>();
    conditions.forEach(
        each -> (Conjunction.asEquality(each) != null ? equalities : others).add(each));
    double share = new Selectivity(columns.in(input)).apply(others);
    if (!equalities.isEmpty()) {
      share *= conjunction(List.of(input), equalities).selectivity();
    }
    return input instanceof Scan scan ? samples.selectivity(scan, conditions, share) : share;
  }

  /** The model of conditions over the cross product of some inputs. */
  public Conjunction conjunction(List<Plan> inputs, List<Expr> conditions) {
    List<Comparison> known = new ArrayList<>();
    inputs.forEach(input -> collectEqualities(input, known));
    return new Conjunction(conditions, known, columns.in(inputs), keyMatch);
  }

  /** The share of all pairs of a left and a right row that match. */
  public double pairSelectivity(Join join) {
    return conjunction(join.inputs(), join.conditions()).selectivity();
  }

  /** The share of a join's left rows that have a match. */
  public double matchedShare(Join join) {
    Double share = matchedShares.get(join);
    if (share == null) {
      share = estimateMatchedShare(join);
      matchedShares.put(join, share);
    }
    return share;
  }

  /** The rows that a join makes of inputs of these sizes, which need not be its own inputs'. */
  public double joinRows(Join join, double left, double right) {
    return switch (join.kind()) {
      case INNER -> left * right * pairSelectivity(join);
      case LEFT -> left * Math.max(1, right * pairSelectivity(join));
      case FULL -> {
        double pairs = left * right * pairSelectivity(join);
        yield Math.max(left, pairs) + Math.max(right, pairs) - pairs;
      }
      case SEMI -> left * matchedShare(join);
      case ANTI -> left * Math.max(1 - matchedShare(join), LEAST_UNMATCHED);
      case MARK, SINGLE -> left;
    };
  }

  /** The number of different combinations of some columns. */
  public double groups(Plan input, List<Column> keys) {
    Map<Plan, Double> perRelation = new IdentityHashMap<>();
    double combinations = 1;
    double largest = 1;
    double run = Double.POSITIVE_INFINITY;
    for (Column key : keys) {
      ColumnEstimate values = columns.in(input).apply(key);
      double distinct = values.distinct() + (values.nullShare() > 0 ? 1 : 0);
      largest = Math.max(largest, distinct);
      run = Math.min(run, values.run());
      ColumnEstimate.Origin origin = values.origin();
      if (origin == null) {
        combinations *= distinct;
        continue;
      }
      // However many columns of a relation are named, they vary no more than its rows do.
      double before = perRelation.getOrDefault(origin.relation(), 1.0);
      double after =
          Math.min(before * distinct, rows(filtered(origin.relation(), origin.filter())));
      perRelation.put(origin.relation(), after);
      combinations = Math.min(combinations / before * after, MOST_ROWS);
    }
    // Each run of rows that agree on all the keys draws one of the combinations at random.
    combinations = Math.min(combinations, MOST_ROWS);
    double drawn =
        combinations * -Math.expm1(-rows(input) / (keys.isEmpty() ? 1 : run) / combinations);
    return Math.min(Math.max(drawn, largest), rows(input));
  }

  /** The same node each time, so that its estimates are kept. */
  Plan filtered(Plan relation, List<Expr> filter) {
    return filter.isEmpty()
        ? relation
        : filteredTables
            .computeIfAbsent(relation, _ -> new IdentityHashMap<>())
            .computeIfAbsent(filter, _ -> new Filter(relation, filter));
  }

  ColumnEstimate valuesOf(FilterSampler.Key key) {
    return columns.in(filtered(key.scan(), key.filter())).apply(key.column());
  }

  @Nullable Plan definitionOf(SharedScan scan) {
    return properties.definitionOf(scan);
  }

  /** Joins keep fractions of a row, lest rounding make their estimate depend on their order. */
  private double expectedRows(Plan plan) {
    Double known = rows.get(plan);
    if (known == null) {
      double least = plan instanceof Join ? 1 / MOST_ROWS : 1;
      double estimate = Math.clamp(estimateRows(plan), least, MOST_ROWS);
      known = Math.clamp(estimate * overrides.factorOf(plan), least, MOST_ROWS);
      rows.put(plan, known);
    }
    return known;
  }

  private double estimateRows(Plan plan) {
    return switch (plan) {
      case Scan scan -> (double) scan.table().rowCount();
      case Values values -> values.rows().size();
      case Filter filter -> rows(filter.input()) * selectivity(filter.input(), filter.conditions());
      case Project project -> rows(project.input());
      case Join join -> joinRows(join, expectedRows(join.left()), expectedRows(join.right()));
      case DependentJoin dependent -> rows(dependent.join());
      case Aggregate aggregate -> groups(aggregate.input(), aggregate.keys());
      case Window window -> rows(window.input());
      case Sort sort -> rows(sort.input());
      case Limit limit ->
          Math.min(rows(limit.input()) - (double) limit.offset(), (double) limit.count());
      case UnionAll union -> union.inputs().stream().mapToDouble(this::rows).sum();
      case RecursiveUnion recursion ->
          rows(recursion.base()) + ASSUMED_REPEATS * rows(recursion.step());
      case Series series -> ASSUMED_REPEATS * rows(series.input());
      case With with -> {
        properties.index(with);
        yield rows(with.body());
      }
      case SharedScan shared -> {
        Plan definition = definitionOf(shared);
        yield definition == null ? UNKNOWN_ROWS : rows(definition);
      }
    };
  }

  /**
   * A left row has a match if its key is among the right's, and one of the right rows with that key
   * also passes the remaining conditions.
   */
  private double estimateMatchedShare(Join join) {
    List<Expr> equalities = new ArrayList<>();
    List<Expr> others = new ArrayList<>();
    Set<Column> rightKey = new LinkedHashSet<>();
    for (Expr condition : join.conditions()) {
      if (Conjunction.asEquality(condition) == null) {
        others.add(condition);
      } else {
        equalities.add(condition);
        condition.collectColumns(rightKey);
      }
    }
    rightKey.removeIf(column -> !columns.outputs(join.right(), column));
    double rightKeys = groups(join.right(), List.copyOf(rightKey));
    double keyFound = Math.min(1, rightKeys * conjunction(join.inputs(), equalities).selectivity());
    double passes = new Selectivity(columns.in(join.inputs())).apply(others);
    return keyFound * (1 - Math.pow(1 - passes, rows(join.right()) / rightKeys));
  }

  /** Adds the equalities that hold in a plan's output. */
  private static void collectEqualities(Plan plan, List<Comparison> into) {
    List<Expr> conditions = List.of();
    if (plan instanceof Filter filter) {
      conditions = filter.conditions();
      collectEqualities(filter.input(), into);
    } else if (plan instanceof Project project) {
      collectEqualities(project.input(), into);
    } else if (plan instanceof Join join) {
      collectEqualities(join.left(), into);
      if (join.kind() == JoinKind.INNER) {
        conditions = join.conditions();
        collectEqualities(join.right(), into);
      }
    }
    for (Expr condition : conditions) {
      Comparison equality = Conjunction.asEquality(condition);
      if (equality != null) {
        into.add(equality);
      }
    }
  }
}
