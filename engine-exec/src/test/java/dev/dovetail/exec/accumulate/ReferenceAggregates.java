package dev.dovetail.exec.accumulate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.order.RandomRows;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The aggregate functions over boxed values, as their definitions read. */
public final class ReferenceAggregates {
  private ReferenceAggregates() {}

  /** Every function, {@code count(*)} included. */
  public static List<AggregateFunction> functions() {
    return Stream.concat(
            Stream.of(AggregateFunction.COUNT_ROWS), AggregateRegistry.byName().values().stream())
        .distinct()
        .toList();
  }

  public static boolean accepts(AggregateFunction function, SqlType type) {
    return switch (function.name()) {
      case "count", "min", "max", "any_value" -> true;
      case "sum", "avg" -> type.isNumeric();
      case "bool_and", "bool_or" -> type.equals(SqlType.BOOLEAN);
      case "var_samp", "var_pop", "stddev_samp", "stddev_pop", "median" -> type.isFloating();
      case "string_agg" -> type.isText();
      default -> false;
    };
  }

  /**
   * Asserts that {@code actual} is the function of the values, which are in order for STRING_AGG.
   */
  public static void check(
      AggregateFunction function, List<Object> all, Object actual, String description) {
    List<Object> values = all.stream().filter(Objects::nonNull).toList();
    if (function.isCount()) {
      assertThat(actual)
          .as(description)
          .isEqualTo((long) (function == AggregateFunction.COUNT ? values : all).size());
    } else if (function == AggregateFunction.ANY_VALUE && !values.isEmpty()) {
      assertThat(values).as(description).contains(actual);
    } else {
      Object expected = values.isEmpty() ? null : evaluate(function, values);
      if (expected instanceof Double number
          && actual instanceof Double found
          && Double.isFinite(number)) {
        assertThat(found).as(description).isCloseTo(number, within(1e-9 * (1 + Math.abs(number))));
      } else if (expected instanceof BigDecimal number && actual != null) {
        assertThat(new BigDecimal(actual.toString())).as(description).isEqualByComparingTo(number);
      } else {
        assertThat(actual).as(description).isEqualTo(expected);
      }
    }
  }

  private static Object evaluate(AggregateFunction function, List<Object> values) {
    List<Object> sorted = values.stream().sorted(RandomRows::compare).toList();
    int count = values.size();
    return switch (function.name()) {
      case "sum" -> sum(values);
      case "avg" -> sum(values).doubleValue() / count;
      case "min", "bool_and" -> sorted.getFirst();
      case "max", "bool_or" -> sorted.getLast();
      case "var_pop" -> spread(values, count, false);
      case "stddev_pop" -> spread(values, count, true);
      case "var_samp" -> spread(values, count - 1, false);
      case "stddev_samp" -> spread(values, count - 1, true);
      case "median" -> ((Double) sorted.get((count - 1) / 2) + (Double) sorted.get(count / 2)) / 2;
      default -> values.stream().map(String::valueOf).collect(Collectors.joining(","));
    };
  }

  private static Number sum(List<Object> values) {
    if (values.getFirst() instanceof Double) {
      double[] nonFinite = nonFinite(values);
      return nonFinite.length > 0 ? Arrays.stream(nonFinite).sum() : exactSum(values).doubleValue();
    }
    return values.stream()
        .map(value -> new BigDecimal(value.toString()))
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  /**
   * The variance, or its root. Deviations are taken n times, so that the mean needs no division.
   */
  private static Double spread(List<Object> values, int divisor, boolean root) {
    if (divisor == 0) {
      return null;
    }
    if (nonFinite(values).length > 0) {
      return Double.NaN;
    }
    BigDecimal count = BigDecimal.valueOf(values.size());
    BigDecimal sum = exactSum(values);
    BigDecimal variance =
        values.stream()
            .map(value -> new BigDecimal((Double) value).multiply(count).subtract(sum).pow(2))
            .reduce(BigDecimal.ZERO, BigDecimal::add)
            .divide(count.pow(2).multiply(BigDecimal.valueOf(divisor)), MathContext.DECIMAL128);
    return (root ? variance.sqrt(MathContext.DECIMAL128) : variance).doubleValue();
  }

  private static BigDecimal exactSum(List<Object> doubles) {
    return doubles.stream()
        .map(value -> new BigDecimal((Double) value))
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private static double[] nonFinite(List<Object> doubles) {
    return doubles.stream()
        .mapToDouble(Double.class::cast)
        .filter(value -> !Double.isFinite(value))
        .toArray();
  }
}
