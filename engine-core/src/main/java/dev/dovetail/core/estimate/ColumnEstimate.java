package dev.dovetail.core.estimate;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Scan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is expected of the values of a column, or of an expression, at one place in a plan.
 *
 * <p>There are two counts. Keeping a tenth of the orders by date leaves a tenth of the order keys
 * ({@code distinct}), which is what grouping needs to know. But they are still drawn from all the
 * order keys ({@code domain}), which sets the chance that one equals some line item's key. Only a
 * condition on the column itself narrows its domain, or equality with a narrower column.
 *
 * @param origin null for computed values
 * @param run how many consecutive rows tend to share a value
 */
record ColumnEstimate(
    @Nullable Origin origin,
    double domain,
    double distinct,
    double nullShare,
    Spread spread,
    double run) {

  /**
   * The scan, aggregate, union or shared subplan whose rows hold the column. Columns of one
   * relation may be correlated; those of different ones are taken to be independent.
   *
   * @param filter the conditions applied directly to a scan
   * @param unchanged false if the values are a function of the column's
   */
  record Origin(Plan relation, Column column, List<Expr> filter, boolean unchanged) {
    /** Null unless the values are those of a table's column. */
    FilterSampler.@Nullable Key asKey() {
      return unchanged && relation instanceof Scan scan
          ? new FilterSampler.Key(scan, filter, column)
          : null;
    }
  }

  ColumnEstimate(
      @Nullable Origin origin, double domain, double distinct, double nullShare, Spread spread) {
    this(origin, domain, distinct, nullShare, spread, 1);
  }

  ColumnEstimate {
    domain = Math.max(1, domain);
    distinct = Math.clamp(distinct, 1, domain);
  }

  static ColumnEstimate computed(double distinct, Spread spread) {
    return new ColumnEstimate(null, distinct, distinct, 0, spread);
  }

  ColumnEstimate from(Origin changed) {
    return new ColumnEstimate(changed, domain, distinct, nullShare, spread, run);
  }

  /** For a function of the column. */
  ColumnEstimate transformed() {
    Origin source =
        origin == null
            ? null
            : new Origin(origin.relation(), origin.column(), origin.filter(), false);
    return new ColumnEstimate(source, domain, distinct, nullShare, Spread.UNKNOWN, run);
  }

  ColumnEstimate withRun(double changed) {
    return new ColumnEstimate(origin, domain, distinct, nullShare, spread, changed);
  }

  ColumnEstimate withDistinctAtMost(double most) {
    return new ColumnEstimate(origin, domain, Math.min(distinct, most), nullShare, spread, run);
  }

  ColumnEstimate withSpread(Spread changed) {
    return new ColumnEstimate(origin, domain, distinct, nullShare, changed, run);
  }

  /** After a join has kept only the values that the other column has too. */
  ColumnEstimate equatedWith(ColumnEstimate other) {
    return new ColumnEstimate(
        origin, Math.min(domain, other.domain), Math.min(distinct, other.distinct), 0, spread, run);
  }

  /** After a join has kept one stretch of the values, which holds this share of the domain. */
  ColumnEstimate within(Spread.Even stretch, double share) {
    return new ColumnEstimate(origin, Math.ceil(domain * share), distinct, nullShare, stretch, run);
  }

  /** After an outer join has added NULLs to this share of the rows. */
  ColumnEstimate padded(double share) {
    return new ColumnEstimate(
        origin, domain, distinct, share + nullShare * (1 - share), spread, run);
  }

  /** After a condition on the column itself has kept this share of its values, and no NULL. */
  ColumnEstimate narrowed(double share, Spread left) {
    return new ColumnEstimate(origin, domain * share, distinct * share, 0, left, run);
  }

  /**
   * After rows were dropped at random: a value is gone only if all of its rows are. The items of an
   * order share its date, so a filter on the date drops them together, and fewer customers remain.
   *
   * @param together how many consecutive rows tend to be dropped as one
   */
  ColumnEstimate thinned(double rowsBefore, double rowsAfter, double together) {
    if (rowsAfter >= rowsBefore) {
      return this;
    }
    double kept = rowsAfter / rowsBefore;
    double unit = Math.min(run, together);
    double gone = Math.pow(1 - kept, Math.max(1, rowsBefore / distinct / unit));
    return withDistinctAtMost(distinct * (1 - gone)).withRun(Math.max(unit, run * kept));
  }
}
