package dev.dovetail.core.estimate;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Scan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates whole filters on a table's sample, which gets correlated conditions and LIKE right. */
public interface FilterSampler {
  /** Knows no table, so that estimates rest on statistics alone. */
  FilterSampler NONE = (scan, conditions) -> null;

  /** How many of the sampled rows passed. A small table is its own sample. */
  record Outcome(int passed, int sampled) {}

  /** Null if the table has no sample, or a condition is volatile or fails on a sampled row. */
  @Nullable Outcome sample(Scan scan, List<Expr> conditions);

  /** A join key in the rows of a table that pass a filter. */
  record Key(Scan scan, List<Expr> filter, Column column) {}

  /**
   * Of the sampled rows that pass the facts' filter, how many refer to a row that passes the
   * dimension's. The dimension's key is unique. Null if that cannot be told.
   */
  default @Nullable Outcome samplePartners(Key facts, Key dimension) {
    return null;
  }

  /** Of the pairs of sampled rows that pass both filters, how many agree on the key; or null. */
  default @Nullable Outcome samplePairs(Key a, Key b) {
    return null;
  }
}
