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

/** The chance that two rows agree on a join key of one column or several. */
final class KeyMatch {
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
    ColumnEstimate wide = a.domain() >= b.domain() ? a : b;
    ColumnEstimate narrow = a.domain() >= b.domain() ? b : a;
    for (ColumnEstimate side : List.of(a, b)) {
      if (side.spread() instanceof Spread.Extreme extreme) {
        return 1 / Math.clamp(extreme.groupSize(), 1, wide.domain());
      }
    }
    return crowding(wide, narrow) / wide.domain();
  }

  /**
   * How many times more likely a filtered dimension's rows are to lie in the facts' key range than
   * its rows at large. A calendar may span two centuries and the sales five years: one year is then
   * a 200th of the calendar but a fifth of the sales, while November is a twelfth of both.
   */
  private double crowding(ColumnEstimate dimension, ColumnEstimate facts) {
    ColumnEstimate.Origin origin = dimension.origin();
    if (origin == null
        || origin.filter().isEmpty()
        || !origin.column().type().isInteger()
        || !(origin.relation() instanceof Scan scan)
        || !(dimension.spread() instanceof Spread.Even keys)
        || !(facts.spread() instanceof Spread.Even used)) {
      return 1;
    }
    double overlap = keys.shareBelow(used.high()) - keys.shareBelow(used.low());
    boolean dense = dimension.domain() > keys.width() / 2;
    if (!dense || overlap <= 0 || overlap > 0.5) {
      return 1;
    }
    double within = samples.shareWithin(scan, origin.filter(), origin.column(), used);
    // A filter too sharp for the sample is taken to ask for keys that are in use.
    double share = Double.isNaN(within) ? 1 : within > 0 ? within : overlap;
    return Math.min(share / overlap, dimension.domain() / dimension.distinct());
  }

  /** The key's columns on each side all come from one relation. */
  double ofComposite(List<ColumnEstimate> a, List<ColumnEstimate> b) {
    return 1 / Math.max(domain(a), domain(b));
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
