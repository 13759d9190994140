package dev.dovetail.core.estimate;

import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Scan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Asks the sampler about each filter once, however often the plan around it is rebuilt. */
final class Samples {
  /** With fewer passing rows than this, a sample only bounds the share. */
  private static final int TRUSTED_ROWS = 16;

  private record Question(Table table, Set<Expr> conditions) {}

  private final FilterSampler sampler;
  private final Map<Question, Optional<FilterSampler.Outcome>> answers = new HashMap<>();

  Samples(FilterSampler sampler) {
    this.sampler = sampler;
  }

  /** The share of the table that passes, where statistics alone say {@code byFormula}. */
  double selectivity(Scan scan, List<Expr> conditions, double byFormula) {
    FilterSampler.Outcome outcome = ask(scan, conditions);
    if (outcome == null || outcome.sampled() == 0) {
      return byFormula;
    }
    double passed = outcome.passed();
    if (passed >= TRUSTED_ROWS || outcome.sampled() >= scan.table().rowCount()) {
      return passed / outcome.sampled();
    }
    double error = Math.sqrt(passed);
    double least = Math.max(passed - error, passed / 4);
    return Math.clamp(byFormula * outcome.sampled(), least, passed + error + 1) / outcome.sampled();
  }

  /**
   * Of the rows that pass a filter, the share whose integer column lies in a range. NaN if the
   * sample cannot tell.
   */
  double shareWithin(Scan scan, List<Expr> filter, Column column, Spread.Even range) {
    FilterSampler.Outcome all = ask(scan, filter);
    if (all == null || all.passed() == 0) {
      return Double.NaN;
    }
    List<Expr> conditions = new ArrayList<>(filter);
    Literal low = Literal.bigint((long) range.low());
    Literal high = Literal.bigint((long) range.high());
    conditions.add(new Comparison(Comparison.Operator.GREATER_OR_EQUAL, column, low));
    conditions.add(new Comparison(Comparison.Operator.LESS, column, high));
    FilterSampler.Outcome within = ask(scan, conditions);
    return within == null ? Double.NaN : (double) within.passed() / all.passed();
  }

  private FilterSampler.@Nullable Outcome ask(Scan scan, List<Expr> conditions) {
    return answers
        .computeIfAbsent(
            new Question(scan.table(), new HashSet<>(conditions)),
            _ -> Optional.ofNullable(sampler.sample(scan, conditions)))
        .orElse(null);
  }
}
