package dev.dovetail.exec.accumulate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.order.RandomRows;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** The aggregate functions over boxed values, as their definitions read. */
public final class ReferenceAggregates {
  private ReferenceAggregates() {}

  public static boolean accepts(AggregateFunction function, SqlType type) {
    return switch (function) {
      case COUNT_ROWS, COUNT, MIN, MAX, ANY_VALUE -> true;
      case SUM, AVG -> type.isNumeric();
      case BOOL_AND, BOOL_OR -> type.equals(SqlType.BOOLEAN);
      case VAR_SAMP, VAR_POP, STDDEV_SAMP, STDDEV_POP, MEDIAN -> type.isFloating();
      case STRING_AGG -> type.isText();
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
      } else if (expected instanceof Double && function.name().matches("(VAR|STDDEV).*")) {
        assertThat(Double.isFinite((Double) actual)).as(description).isFalse();
      } else {
        assertThat(actual).as(description).isEqualTo(expected);
      }
    }
  }

  private static Object evaluate(AggregateFunction function, List<Object> values) {
    List<Object> sorted = values.stream().sorted(RandomRows::compare).toList();
    int count = values.size();
    return switch (function) {
      case SUM -> sum(values);
      case AVG -> sum(values).doubleValue() / count;
      case MIN, BOOL_AND -> sorted.getFirst();
      case MAX, BOOL_OR -> sorted.getLast();
      case VAR_POP -> squaredDeviations(values) / count;
      case STDDEV_POP -> Math.sqrt(squaredDeviations(values) / count);
      case VAR_SAMP -> count < 2 ? null : squaredDeviations(values) / (count - 1);
      case STDDEV_SAMP -> count < 2 ? null : Math.sqrt(squaredDeviations(values) / (count - 1));
      case MEDIAN -> ((Double) sorted.get((count - 1) / 2) + (Double) sorted.get(count / 2)) / 2;
      default -> values.stream().map(String::valueOf).collect(Collectors.joining(","));
    };
  }

  private static Number sum(List<Object> values) {
    if (values.getFirst() instanceof Double) {
      return values.stream().map(Double.class::cast).reduce(0.0, Double::sum);
    }
    return values.stream()
        .map(value -> new BigDecimal(value.toString()))
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private static double squaredDeviations(List<Object> values) {
    double origin = (Double) values.getFirst();
    double[] shifted = values.stream().mapToDouble(value -> (Double) value - origin).toArray();
    double mean = Arrays.stream(shifted).sum() / shifted.length;
    return Arrays.stream(shifted).map(value -> (value - mean) * (value - mean)).sum();
  }
}
