package dev.dovetail.core.estimate;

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
}
