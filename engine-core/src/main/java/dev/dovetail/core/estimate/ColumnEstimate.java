package dev.dovetail.core.estimate;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Plan;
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
 */
record ColumnEstimate(
    @Nullable Origin origin, double domain, double distinct, double nullShare, Spread spread) {

  /**
   * The scan, aggregate, union or shared subplan whose rows hold the column. Columns of one
   * relation may be correlated; those of different ones are taken to be independent.
   *
   * @param filter the conditions applied directly to a scan
   */
  record Origin(Plan relation, Column column, List<Expr> filter) {}

  ColumnEstimate {
    domain = Math.max(1, domain);
    distinct = Math.clamp(distinct, 1, domain);
  }

  static ColumnEstimate computed(double distinct, Spread spread) {
    return new ColumnEstimate(null, distinct, distinct, 0, spread);
  }

  ColumnEstimate from(Origin changed) {
    return new ColumnEstimate(changed, domain, distinct, nullShare, spread);
  }

  ColumnEstimate withDistinctAtMost(double most) {
    return new ColumnEstimate(origin, domain, Math.min(distinct, most), nullShare, spread);
  }

  ColumnEstimate withSpread(Spread changed) {
    return new ColumnEstimate(origin, domain, distinct, nullShare, changed);
  }

  /** After a join has kept only the values that the other column has too. */
  ColumnEstimate equatedWith(ColumnEstimate other) {
    return new ColumnEstimate(
        origin, Math.min(domain, other.domain), Math.min(distinct, other.distinct), 0, spread);
  }

  /** After an outer join has added NULLs to this share of the rows. */
  ColumnEstimate padded(double share) {
    return new ColumnEstimate(origin, domain, distinct, share + nullShare * (1 - share), spread);
  }

  /** After a condition on the column itself has kept this share of its values, and no NULL. */
  ColumnEstimate narrowed(double share, Spread left) {
    return new ColumnEstimate(origin, domain * share, distinct * share, 0, left);
  }

  /** After rows were dropped at random: a value is gone only if all of its rows are. */
  ColumnEstimate thinned(double rowsBefore, double rowsAfter) {
    if (rowsAfter >= rowsBefore) {
      return this;
    }
    double gone = Math.pow(1 - rowsAfter / rowsBefore, Math.max(1, rowsBefore / distinct));
    return withDistinctAtMost(distinct * (1 - gone));
  }
}
