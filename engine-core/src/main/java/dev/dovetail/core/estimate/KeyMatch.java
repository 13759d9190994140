package dev.dovetail.core.estimate;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Scan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The chance that two rows agree on a join key of one column or several. */
final class KeyMatch {
  private static final double NEARLY_ALL = 0.9;
  private static final double FEW = 4;

  private final CardinalityEstimator estimator;
  private final Samples samples;
  private final Map<TableColumns, Double> combinations = new HashMap<>();

  private record TableColumns(Table table, List<Integer> ordinals) {}

  KeyMatch(CardinalityEstimator estimator, Samples samples) {
    this.estimator = estimator;
    this.samples = samples;
  }

  /** The smaller domain is taken to lie within the larger, as a foreign key's does. */
  double ofColumns(ColumnEstimate a, ColumnEstimate b) {

    for (ColumnEstimate side : List.of(a, b)) {
      if (side.spread() instanceof Spread.Extreme extreme) {
        return 1 / Math.clamp(extreme.groupSize(), 1, Math.max(a.domain(), b.domain()));
      }
    }
    FilterSampler.Key keyOfA = a.origin() == null ? null : a.origin().asKey();
    FilterSampler.Key keyOfB = b.origin() == null ? null : b.origin().asKey();
    double sampled = keyOfA == null || keyOfB == null ? 1 : sampledOverFormula(keyOfA, keyOfB);
    return Math.min(1, byFormula(a, b) * sampled);
  }

  private double byFormula(ColumnEstimate a, ColumnEstimate b) {
    return a.domain() >= b.domain() ? crowding(a, b) / a.domain() : crowding(b, a) / b.domain();
  }

  /**
   * How far the samples put the join of two filtered tables from the formula. That shows frequent
   * keys, and filters that are correlated across the join. As a ratio, it also serves where other
   * joins have narrowed the keys since.
   */
  private double sampledOverFormula(FilterSampler.Key a, FilterSampler.Key b) {
    ColumnEstimate valuesOfA = estimator.valuesOf(a);
    ColumnEstimate valuesOfB = estimator.valuesOf(b);
    double formula =
        byFormula(valuesOfA, valuesOfB)
            * Math.max((1 - valuesOfA.nullShare()) * (1 - valuesOfB.nullShare()), 1e-6);
    if (!isUnique(a) && !isUnique(b)) {
      // The order of the two must not matter, as it differs from plan to plan.
      return (a.column().id() < b.column().id()
              ? samples.pairChance(a, b, formula)
              : samples.pairChance(b, a, formula))
          / formula;
    }
    boolean firstIsDimension =
        isUnique(a)
            && (!isUnique(b)
                || rowsOf(a) > rowsOf(b)
                || (rowsOf(a) == rowsOf(b) && a.column().id() < b.column().id()));
    FilterSampler.Key dimension = firstIsDimension ? a : b;
    FilterSampler.Key facts = firstIsDimension ? b : a;
    boolean coversTheFacts =
        dimension.filter().isEmpty()
            && rowsOf(dimension) >= NEARLY_ALL * facts.scan().distinctCountOf(facts.column());
    return coversTheFacts
        ? 1
        : samples.partnerChance(facts, dimension, rowsOf(dimension), formula) / formula;
  }

  private static boolean isUnique(FilterSampler.Key key) {
    return key.scan().statisticsOf(key.column()).unique();
  }

  private double rowsOf(FilterSampler.Key key) {
    return estimator.rows(estimator.filtered(key.scan(), key.filter()));
  }

  /**
   * How many times more likely a filtered dimension's rows are to lie in the facts' key range than
   * its rows at large. A calendar may span two centuries and the sales five years: one year is then
   * a 200th of the calendar but a fifth of the sales, while November is a twelfth of both.
   */
  private double crowding(ColumnEstimate dimension, ColumnEstimate facts) {
    ColumnEstimate.Origin origin = dimension.origin();
    if (origin == null
        || !origin.column().type().isInteger()
        || !(dimension.spread() instanceof Spread.Even keys)
        || !(facts.spread() instanceof Spread.Even used)) {
      return 1;
    }
    double overlap = keys.shareBelow(used.high()) - keys.shareBelow(used.low());
    boolean dense = dimension.domain() > keys.width() / 2;
    if (!dense || overlap <= 0 || overlap > 0.5) {
      return 1;
    }
    // A few rows that other joins have picked out are taken to be keys in use.
    double unpicked =
        origin.filter().isEmpty()
            ? dimension.domain()
            : estimator.rows(estimator.filtered(origin.relation(), origin.filter()));
    if (dimension.distinct() < Math.min(2 * overlap, 1 / FEW) * unpicked) {
      return Math.min(1 / overlap, dimension.domain() / dimension.distinct());
    }
    if (origin.filter().isEmpty() || !(origin.relation() instanceof Scan scan)) {
      return 1;
    }
    double within = samples.shareWithin(scan, origin.filter(), origin.column(), used);
    // A filter too sharp for the sample is taken to ask for keys that are in use.
    double share = Double.isNaN(within) ? 1 : within > 0 ? within : overlap;
    return Math.min(share / overlap, dimension.domain() / dimension.distinct());
  }

  /** The key's columns on each side all come from one relation. */
  double ofComposite(List<ColumnEstimate> a, List<ColumnEstimate> b) {
    return Math.max(sharedCombinations(a, b), Double.MIN_NORMAL) / Math.max(domain(a), domain(b));
  }

  /** Two tables of facts may both have customers and items, and yet few of the same pairs. */
  private static double sharedCombinations(List<ColumnEstimate> a, List<ColumnEstimate> b) {
    List<FilterSampler.Key> left = keysOf(a);
    List<FilterSampler.Key> right = keysOf(b);
    return left.size() < a.size() || right.size() < b.size()
        ? 1
        : left.getFirst()
            .scan()
            .table()
            .sharedCombinations(
                ordinalsOf(left), right.getFirst().scan().table(), ordinalsOf(right));
  }

  private static List<FilterSampler.Key> keysOf(List<ColumnEstimate> parts) {
    return parts.stream()
        .flatMap(part -> Stream.ofNullable(Objects.requireNonNull(part.origin()).asKey()))
        .toList();
  }

  private static List<Integer> ordinalsOf(List<FilterSampler.Key> parts) {
    return parts.stream().map(part -> part.scan().ordinalOf(part.column())).toList();
  }

  private double domain(List<ColumnEstimate> key) {
    Plan relation = Objects.requireNonNull(key.getFirst().origin()).relation();
    double largest = 1;
    double product = 1;
    double keptByFilters = 1;
    Set<Integer> ordinals = new TreeSet<>();
    for (ColumnEstimate part : key) {
      largest = Math.max(largest, part.domain());
      product *= part.domain();
      Column column = Objects.requireNonNull(part.origin()).column();
      if (relation instanceof Scan scan && ordinals.add(scan.ordinalOf(column))) {
        keptByFilters *= part.domain() / Math.max(1, scan.distinctCountOf(column));
      }
    }
    double together =
        relation instanceof Scan scan
            ? combinations(scan.table(), List.copyOf(ordinals)) * keptByFilters
            : estimator.rows(relation);
    return Math.clamp(together, largest, product);
  }

  private double combinations(Table table, List<Integer> ordinals) {
    for (int ordinal : ordinals) {
      if (table.statistics(ordinal).unique()) {
        return (double) table.rowCount();
      }
    }
    return combinations.computeIfAbsent(
        new TableColumns(table, ordinals), _ -> table.distinctCount(ordinals));
  }
}
