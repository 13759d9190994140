package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateFunction.Parameter;
import dev.dovetail.core.plan.AggregateFunction.Property;
import dev.dovetail.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/** The aggregates that describe how numbers are distributed. */
final class StatisticalAggregates {
  private static final Accumulator.Factory<Moments> MOMENTS = Moments::new;

  /** The arguments of a function of pairs, of which SQL puts the dependent one first. */
  private static final int Y = 0;

  private static final int X = 1;

  private StatisticalAggregates() {}

  static void define(AggregateRegistry registry) {
    ofMoments(registry.aggregate("var_pop").takes(Parameter.DOUBLE), group -> variance(group, 0));
    ofMoments(
        registry.aggregate("var_samp", "variance").takes(Parameter.DOUBLE),
        group -> variance(group, 1));
    ofMoments(
        registry.aggregate("stddev_pop").takes(Parameter.DOUBLE), group -> deviation(group, 0));
    ofMoments(
        registry.aggregate("stddev_samp", "stddev").takes(Parameter.DOUBLE),
        group -> deviation(group, 1));
    ofPairs(registry, "corr", StatisticalAggregates::correlation);
    ofPairs(registry, "covar_pop", group -> covariance(group, X, Y, 0));
    ofPairs(registry, "covar_samp", group -> covariance(group, X, Y, 1));
    defineRegression(registry);
  }

  /** The line of least squares through the rows in which neither argument is NULL. */
  private static void defineRegression(AggregateRegistry registry) {
    ofPairs(registry, "regr_avgx", group -> group.count() == 0 ? null : group.mean(X));
    ofPairs(registry, "regr_avgy", group -> group.count() == 0 ? null : group.mean(Y));
    ofPairs(registry, "regr_sxx", group -> sumOfProducts(group, X, X));
    ofPairs(registry, "regr_syy", group -> sumOfProducts(group, Y, Y));
    ofPairs(registry, "regr_sxy", group -> sumOfProducts(group, X, Y));
    ofPairs(registry, "regr_slope", StatisticalAggregates::slope);
    ofPairs(registry, "regr_intercept", StatisticalAggregates::intercept);
    ofPairs(registry, "regr_r2", StatisticalAggregates::determination);
    registry
        .aggregate("regr_count")
        .takes(Parameter.DOUBLE, Parameter.DOUBLE)
        .returns(SqlType.BIGINT)
        .is(Property.COUNTS)
        .accumulates(MOMENTS, Moments::writeCounts);
  }

  private static void ofPairs(
      AggregateRegistry registry, String name, Moments.Statistic statistic) {
    ofMoments(registry.aggregate(name).takes(Parameter.DOUBLE, Parameter.DOUBLE), statistic);
  }

  private static void ofMoments(AggregateDefinition definition, Moments.Statistic statistic) {
    definition
        .returns(SqlType.DOUBLE)
        .accumulates(
            MOMENTS, (moments, groups, count, out) -> moments.write(statistic, groups, count, out));
  }

  private static @Nullable ScaledDouble variance(Moments.Group group, int correction) {
    return covariance(group, 0, 0, correction);
  }

  /** A sample's covariance divides by one less than its size, so its {@code correction} is 1. */
  private static @Nullable ScaledDouble covariance(
      Moments.Group group, int a, int b, int correction) {
    double rows = group.count();
    return rows <= correction ? null : group.comoment(a, b).dividedBy(rows * (rows - correction));
  }

  private static @Nullable ScaledDouble deviation(Moments.Group group, int correction) {
    ScaledDouble variance = variance(group, correction);
    return variance == null ? null : variance.squareRoot();
  }

  /** Pearson's coefficient, which is undefined if either argument never varies. */
  private static @Nullable ScaledDouble correlation(Moments.Group group) {
    ScaledDouble first = group.comoment(0, 0);
    ScaledDouble second = group.comoment(1, 1);
    if (first.significand() == 0 || second.significand() == 0) {
      return null;
    }
    double coefficient =
        group.comoment(1, 0).dividedBy(first.times(second).squareRoot()).toDouble();
    // Rounding can take a perfect correlation just past 1.
    return new ScaledDouble(Math.clamp(coefficient, -1.0, 1.0), 0);
  }

  /** The sum of the products of two arguments' distances from their means. */
  private static @Nullable ScaledDouble sumOfProducts(Moments.Group group, int a, int b) {
    return group.count() == 0 ? null : group.comoment(a, b).dividedBy(group.count());
  }

  private static @Nullable ScaledDouble slope(Moments.Group group) {
    ScaledDouble spread = group.comoment(X, X);
    return spread.significand() == 0 ? null : group.comoment(X, Y).dividedBy(spread);
  }

  private static @Nullable ScaledDouble intercept(Moments.Group group) {
    ScaledDouble spread = group.comoment(X, X);
    return spread.significand() == 0 ? null : group.interceptNumerator(X, Y).dividedBy(spread);
  }

  /** A level line explains a Y that never varies perfectly. */
  private static @Nullable ScaledDouble determination(Moments.Group group) {
    ScaledDouble ofX = group.comoment(X, X);
    ScaledDouble ofY = group.comoment(Y, Y);
    if (ofX.significand() == 0) {
      return null;
    }
    ScaledDouble shared = group.comoment(X, Y);
    double share =
        ofY.significand() == 0 ? 1 : shared.times(shared).dividedBy(ofX.times(ofY)).toDouble();
    return new ScaledDouble(Math.min(share, 1), 0);
  }
}
