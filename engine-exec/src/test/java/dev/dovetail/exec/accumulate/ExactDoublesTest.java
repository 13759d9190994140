package dev.dovetail.exec.accumulate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.order.RandomRows;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Sums of doubles and what is derived from them, beside BigDecimal, in random orders and parts. */
class ExactDoublesTest {
  private static final Layout LAYOUT = RandomRows.layout(List.of(SqlType.DOUBLE, SqlType.DOUBLE));
  private static final MathContext DIGITS = new MathContext(60);
  private static final List<String> FUNCTIONS =
      List.of("sum", "avg", "var_pop", "stddev_pop", "corr");

  @Test
  void resultsAreAccurateAndTheSameInAnyOrder() {
    for (int seed = 0; seed < 600; seed++) {
      Random random = new Random(seed);
      DoubleSupplier first = distribution(random);
      DoubleSupplier second = distribution(random);
      List<double[]> rows = new ArrayList<>();
      for (int count = 2 + random.nextInt(1 << random.nextInt(8)); rows.size() < count; ) {
        double[] row = {first.getAsDouble(), second.getAsDouble()};
        rows.add(row);
        if (seed % 3 == 0 && random.nextInt(8) > 0) {
          rows.add(new double[] {-row[0], row[1]});
        }
      }
      List<Object> results = aggregate(rows, random);
      check(rows, results, "seed " + seed);
      Collections.shuffle(rows, random);
      assertThat(aggregate(rows, random)).as("seed " + seed).isEqualTo(results);
    }
  }

  @Test
  void longGroupsThatAreAddedInFixedPointLoseNothing() {
    for (int seed = 0; seed < 6; seed++) {
      Random random = new Random(seed);
      List<double[]> rows = new ArrayList<>();
      for (int row = 0; row < 15_000; row++) {
        // The first values fill their limbs to the brim; the second rise, and some are too small.
        rows.add(
            new double[] {
              row == 0 ? 1 : Math.nextDown(4.0) - Math.ulp(2.0) * random.nextInt(9),
              Math.scalb(random.nextGaussian(), row / 1000 - (row % 50 == 0 ? 30 : 0))
            });
      }
      List<Object> results = aggregate(rows, random);
      check(rows, results, "seed " + seed);
      assertThat(aggregate(rows.reversed(), random)).as("seed " + seed).isEqualTo(results);
    }
  }

  @Test
  void theFinestDigitsOfFixedPointDecideAVariance() {
    for (int seed = 0; seed < 8; seed++) {
      Random random = new Random(seed);
      // Another group of ones sets the scale, under which these values are as small as fit.
      double base = Math.scalb(1 + random.nextDouble(), -21) * (seed % 2 == 0 ? 1 : -1);
      List<double[]> rows =
          IntStream.range(0, 9000)
              .mapToObj(_ ->
                  new double[] {
                    base + Math.ulp(base) * random.nextInt(3),
                    Math.ulp(base) * random.nextInt(3) - base
                  })
              .toList();
      AggregateStates states = newStates(true);
      states.ensureGroups(2);
      List<double[]> ones = Collections.nCopies(64, new double[] {1, 1});
      states.add(batchOf(ones), IntStream.generate(() -> 1).limit(ones.size()).toArray());
      states.add(batchOf(rows), new int[rows.size()]);
      check(rows, resultsOfFirstGroup(states), "seed " + seed);
    }
  }

  @Test
  void aDigitCarriesBeforeItOverflows() {
    double term = Math.nextDown(0x1p20);
    Superaccumulator sum = new Superaccumulator(MemoryAccount.unlimited());
    for (int i = 0; i < 1 << 16; i++) {
      sum.add(term, 0);
    }
    assertThat(sum.round().toDouble()).isEqualTo(term * (1 << 16));
  }

  private static DoubleSupplier distribution(Random random) {
    double offset = Math.scalb(random.nextGaussian(), random.nextInt(-1000, 1000));
    return switch (random.nextInt(6)) {
      case 0 -> () -> random.nextInt(100_000) / 7.0;
      case 1 -> () -> Math.scalb(random.nextGaussian(), random.nextInt(-1080, 1000));
      case 2 -> () -> offset + Math.ulp(offset) * random.nextInt(5);
      case 3 -> () -> Double.MIN_VALUE * random.nextInt(-1000, 1000);
      case 4 -> () -> (float) Math.exp(10 * random.nextGaussian());
      // Powers of two that are 53 places apart make ties, and then break them.
      default ->
          () ->
              Math.scalb(
                  random.nextBoolean() ? 1.0 : -1.0,
                  53 * random.nextInt(-2, 2) + random.nextInt(2));
    };
  }

  private static void check(List<double[]> rows, List<Object> results, String description) {
    BigDecimal count = BigDecimal.valueOf(rows.size());
    BigDecimal sum = sum(rows, row -> new BigDecimal(row[0]));
    assertThat(results.get(0)).as(description).isEqualTo(sum.doubleValue());
    checkClose(results.get(1), sum.divide(count, DIGITS), 1, description);
    BigDecimal variance = covariance(rows, 0, 0);
    checkClose(results.get(2), variance, 2, description);
    checkClose(results.get(3), variance.sqrt(DIGITS), 2, description);
    BigDecimal spread = variance.multiply(covariance(rows, 1, 1)).sqrt(DIGITS);
    if (spread.signum() == 0) {
      assertThat(results.get(4)).as(description).isNull();
    } else {
      checkClose(results.get(4), covariance(rows, 0, 1).divide(spread, DIGITS), 4, description);
    }
  }

  private static void checkClose(Object actual, BigDecimal exact, int ulps, String description) {
    double nearest = exact.doubleValue();
    if (Double.isFinite(nearest)) {
      assertThat(Math.abs((Double) actual - nearest))
          .as(description)
          .isLessThanOrEqualTo(ulps * Math.ulp(nearest));
    } else {
      assertThat(actual).as(description).isEqualTo(nearest);
    }
  }

  private static BigDecimal covariance(List<double[]> rows, int a, int b) {
    BigDecimal count = BigDecimal.valueOf(rows.size());
    return sum(rows, row -> new BigDecimal(row[a]).multiply(new BigDecimal(row[b])))
        .multiply(count)
        .subtract(
            sum(rows, row -> new BigDecimal(row[a]))
                .multiply(sum(rows, row -> new BigDecimal(row[b]))))
        .divide(count.pow(2), DIGITS);
  }

  private static BigDecimal sum(List<double[]> rows, Function<double[], BigDecimal> term) {
    return rows.stream().map(term).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  /** Adds batches of random sizes to a random number of groups, which are then merged into one. */
  private static List<Object> aggregate(List<double[]> rows, Random random) {
    AggregateStates states = newStates(random.nextBoolean());
    int groups = 1 + random.nextInt(5);
    states.ensureGroups(groups);
    for (int from = 0, to; from < rows.size(); from = to) {
      to = random.nextInt(from, rows.size()) + 1;
      List<double[]> batch = rows.subList(from, to);
      Rows columns = batchOf(batch);
      if (random.nextInt(3) == 0) {
        states.addToOneGroup(columns);
      } else {
        states.add(columns, random.ints(batch.size(), 0, groups).toArray());
      }
    }
    states.merge(states, IntStream.range(1, groups).toArray(), new int[groups], groups - 1);
    return resultsOfFirstGroup(states);
  }

  private static AggregateStates newStates(boolean fastPaths) {
    List<AggregateCall> calls = new ArrayList<>();
    for (String name : FUNCTIONS) {
      AggregateFunction function = AggregateRegistry.byName().get(name);
      calls.add(
          new AggregateCall(
              new Column(100 + calls.size(), "", name, SqlType.DOUBLE),
              function,
              List.copyOf(LAYOUT.columns().subList(0, function.parameters().size()))));
    }
    return new Aggregates(LAYOUT, calls, Long.MAX_VALUE, RandomRows.context(1, 16, fastPaths))
        .newStates(MemoryAccount.unlimited());
  }

  private static Rows batchOf(List<double[]> rows) {
    return new Rows(List.of(column(rows, 0), column(rows, 1)), rows.size());
  }

  private static List<Object> resultsOfFirstGroup(AggregateStates states) {
    List<Object> results = new ArrayList<>();
    for (int call = 0; call < FUNCTIONS.size(); call++) {
      Vector out = new Vector();
      states.result(call, new int[1], 1, out);
      results.add(Boxing.get(out, 0, SqlType.DOUBLE));
    }
    return results;
  }

  private static Vector column(List<double[]> rows, int index) {
    Vector column = new Vector();
    Boxing.fill(column, rows.stream().<Object>map(row -> row[index]).toList(), SqlType.DOUBLE);
    return column;
  }
}
