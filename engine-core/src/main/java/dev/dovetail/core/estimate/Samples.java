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
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Asks the sampler about each filter once, however often the plan around it is rebuilt. */
final class Samples {
  /** With fewer passing rows than this, a sample only bounds the share. */
  private static final int TRUSTED_ROWS = 16;

  private record Question(Table table, Set<Expr> conditions) {}

  private record KeyQuestion(Column a, Set<Expr> filterOfA, Column b, Set<Expr> filterOfB) {}

  private final FilterSampler sampler;
  private final Map<Question, Optional<FilterSampler.Outcome>> answers = new HashMap<>();

  private final Map<KeyQuestion, Optional<FilterSampler.Outcome>> keyAnswers = new HashMap<>();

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

  /**
   * The chance that a row of the facts matches a given row of the dimension, whose key is unique.
   *
   * @param byFormula stands unless the sample contradicts it
   */
  double partnerChance(
      FilterSampler.Key facts,
      FilterSampler.Key dimension,
      double dimensionRows,
      double byFormula) {
    FilterSampler.Outcome outcome = ask(facts, dimension, sampler::samplePartners);
    return revised(byFormula * dimensionRows, outcome) / dimensionRows;
  }

  /** The chance that two rows agree on keys that both repeat. Frequent values raise it most. */
  double pairChance(FilterSampler.Key a, FilterSampler.Key b, double byFormula) {
    double chance = revised(byFormula, ask(a, b, sampler::samplePairs));
    // Equal values often lie side by side, and a sample takes no two neighbours.
    return a.scan().table().rowCount() == b.scan().table().rowCount()
        ? Math.max(chance, byFormula)
        : chance;
  }

  /** A formula has no noise, so it is better than a sample that lies within chance of it. */
  private static double revised(double share, FilterSampler.@Nullable Outcome outcome) {
    if (outcome == null || outcome.sampled() == 0) {
      return share;
    }
    double expected = share * outcome.sampled();
    return Math.abs(outcome.passed() - expected) <= 2 * Math.sqrt(expected) + 1
        ? share
        : Math.max(outcome.passed(), 0.5) / outcome.sampled();
  }

  private FilterSampler.@Nullable Outcome ask(
      FilterSampler.Key a,
      FilterSampler.Key b,
      BiFunction<FilterSampler.Key, FilterSampler.Key, FilterSampler.@Nullable Outcome> method) {
    return keyAnswers
        .computeIfAbsent(
            new KeyQuestion(
                a.column(), new HashSet<>(a.filter()), b.column(), new HashSet<>(b.filter())),
            _ -> Optional.ofNullable(method.apply(a, b)))
        .orElse(null);
  }

  private FilterSampler.@Nullable Outcome ask(Scan scan, List<Expr> conditions) {
    return answers
        .computeIfAbsent(
            new Question(scan.table(), new HashSet<>(conditions)),
            _ -> Optional.ofNullable(sampler.sample(scan, conditions)))
        .orElse(null);
  }
}
