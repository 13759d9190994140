package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateFunction.Parameter;
import dev.dovetail.core.plan.AggregateFunction.Property;
import dev.dovetail.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/** The aggregates that describe how numbers are distributed. */
final class StatisticalAggregates {
  private static final Accumulator.Factory<Moments> MOMENTS = Moments::new;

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
    ofMoments(
        registry.aggregate("corr").takes(Parameter.DOUBLE, Parameter.DOUBLE),
        StatisticalAggregates::correlation);
    registry
        .aggregate("median")
        .takes(Parameter.DOUBLE)
        .returns(SqlType.DOUBLE)
        .is(Property.HOLISTIC)
        .accumulates(Median::new, Median::result);
  }

  private static void ofMoments(AggregateDefinition definition, Moments.Statistic statistic) {
    definition
        .returns(SqlType.DOUBLE)
        .accumulates(
            MOMENTS, (moments, groups, count, out) -> moments.write(statistic, groups, count, out));
  }

  /** A sample's variance divides by one less than its size, so its {@code correction} is 1. */
  private static @Nullable ScaledDouble variance(Moments.Group group, int correction) {
    double rows = group.count();
    return rows <= correction ? null : group.comoment(0, 0).dividedBy(rows * (rows - correction));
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
}
