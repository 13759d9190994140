package dev.dovetail.core.estimate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Or;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.type.SqlType;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class CardinalityEstimatorTest {
  private final IdAllocator ids = new IdAllocator();
  private CardinalityEstimator estimator =
      new CardinalityEstimator(FilterSampler.NONE, new PlanProperties());

  private final Scan orders =
      new DescribedTable("orders", 1_500_000)
          .column("key", 1_500_000)
          .column("customer", 100_000)
          .column("day", 2000)
          .scan(ids);
  private final Scan customers =
      new DescribedTable("customer", 150_000).column("key", 150_000).scan(ids);
  private final Scan items =
      new DescribedTable("lineitem", 6_000_000)
          .column("order", 1_500_000)
          .column("part", 200_000)
          .column("supplier", 10_000)
          .column("quantity", 50)
          .combinations(800_000)
          .scan(ids);

  @Test
  void twoBoundsOnOneColumnMakeOneInterval() {
    Column day = column(orders, 2);
    assertRows(
        new Filter(
            orders,
            List.of(
                compare(day, Comparison.Operator.GREATER, 1000),
                compare(day, Comparison.Operator.LESS_OR_EQUAL, 1100))),
        75_000);
  }

  @Test
  void aSampleOverridesTheFormulasAndIsTakenOnce() {
    AtomicInteger calls = new AtomicInteger();
    estimator =
        new CardinalityEstimator(
            (_, _) -> {
              calls.incrementAndGet();
              return new FilterSampler.Outcome(500, 1000);
            },
            new PlanProperties());
    List<Expr> conditions = List.of(compare(column(orders, 2), Comparison.Operator.EQUAL, 7));
    assertRows(new Filter(orders, conditions), 750_000);
    assertRows(new Filter(orders, conditions), 750_000);
    assertThat(calls).hasValue(1);
  }

  @Test
  void aSampleThatNothingPassesOnlyBoundsTheEstimate() {
    estimator =
        new CardinalityEstimator(
            (_, _) -> new FilterSampler.Outcome(0, 1000), new PlanProperties());
    assertRows(
        new Filter(orders, List.of(compare(column(orders, 0), Comparison.Operator.EQUAL, 7))), 1);
    assertRows(
        new Filter(orders, List.of(compare(column(orders, 2), Comparison.Operator.GREATER, 7))),
        1500);
  }

  @Test
  void anImpliedEqualityIsNotCountedAgainInAnyOrder() {
    Scan a = new DescribedTable("a", 1000).column("k", 10).scan(ids);
    Scan b = new DescribedTable("b", 1000).column("k", 100).scan(ids);
    Scan c = new DescribedTable("c", 1000).column("k", 1000).scan(ids);
    for (List<Scan> order : List.of(List.of(a, b, c), List.of(c, b, a), List.of(a, c, b))) {
      Plan two =
          join(JoinKind.INNER, order.get(0), order.get(1), equal(order.get(0), 0, order.get(1), 0));
      assertRows(
          join(
              JoinKind.INNER,
              two,
              order.get(2),
              equal(order.get(0), 0, order.get(2), 0),
              equal(order.get(1), 0, order.get(2), 0)),
          10_000);
    }
  }

  @Test
  void aCompositeKeyIsEstimatedAsOne() {
    Scan offers =
        new DescribedTable("partsupp", 800_000)
            .column("part", 200_000)
            .column("supplier", 10_000)
            .scan(ids);
    assertRows(
        join(JoinKind.INNER, items, offers, equal(items, 1, offers, 0), equal(offers, 1, items, 2)),
        6_000_000);
  }

  @Test
  void semiAndAntiJoinsShareTheLeftRows() {
    Expr key = equal(customers, 0, orders, 1);
    assertRows(join(JoinKind.SEMI, customers, orders, key), 100_000);
    assertRows(join(JoinKind.ANTI, customers, orders, key), 50_000);
    assertRows(join(JoinKind.ANTI, customers, orders, new Is(key, Is.Test.NOT_FALSE)), 50_000);
  }

  @Test
  void aYearOfALongCalendarIsAFifthOfFiveYearsOfFacts() {
    Scan calendar =
        new DescribedTable("calendar", 73_000).column("key", 73_000).column("year", 200).scan(ids);
    Scan sales =
        new DescribedTable("sales", 1_000_000).column("day", 36_501, 36_500 + 5 * 365).scan(ids);
    estimator =
        new CardinalityEstimator(
            (_, _) -> new FilterSampler.Outcome(365, 73_000), new PlanProperties());
    Plan year =
        new Filter(calendar, List.of(compare(column(calendar, 1), Comparison.Operator.EQUAL, 102)));
    assertRows(join(JoinKind.INNER, sales, year, equal(sales, 0, calendar, 0)), 200_000);
    assertRows(join(JoinKind.INNER, sales, calendar, equal(sales, 0, calendar, 0)), 1_000_000);
  }

  @Test
  void havingCutsTheSumsWhereTheyLie() {
    Column sum = ids.newColumn("sum", SqlType.BIGINT);
    Plan totals =
        new Aggregate(
            items,
            List.of(column(items, 0)),
            List.of(new AggregateCall(sum, AggregateFunction.SUM, List.of(column(items, 3)))));
    assertRows(totals, 1_500_000);
    assertThat(
            estimator.selectivity(totals, List.of(compare(sum, Comparison.Operator.GREATER, 102))))
        .isBetween(0.4, 0.6);
    assertThat(
            estimator.selectivity(totals, List.of(compare(sum, Comparison.Operator.GREATER, 300))))
        .isLessThan(0.001);
  }

  @Test
  void anOrThatWasAlsoPushedToAScanIsCountedOnce() {
    Expr early = compare(column(orders, 2), Comparison.Operator.LESS_OR_EQUAL, 20);
    Expr late = compare(column(orders, 2), Comparison.Operator.GREATER, 1980);
    Expr few = compare(column(items, 3), Comparison.Operator.LESS_OR_EQUAL, 5);
    Expr many = compare(column(items, 3), Comparison.Operator.GREATER, 45);
    Expr either = Or.of(List.of(And.of(List.of(early, few)), And.of(List.of(late, many))));
    Plan filtered = new Filter(orders, List.of(Or.of(List.of(early, late))));
    assertRows(join(JoinKind.INNER, items, filtered, equal(items, 0, orders, 0), either), 12_000);
  }

  @Test
  void theProductOfManyTablesStaysFinite() {
    Plan product = orders;
    for (int i = 0; i < 100; i++) {
      product =
          join(
              JoinKind.INNER, product, new DescribedTable("t", 1_000_000).column("k", 5).scan(ids));
    }
    assertThat(estimator.rows(product)).isEqualTo(CardinalityEstimator.MOST_ROWS);
  }

  private void assertRows(Plan plan, double expected) {
    assertThat(estimator.rows(plan)).isCloseTo(expected, withinPercentage(1));
  }

  private static Column column(Scan scan, int ordinal) {
    return scan.output().get(ordinal);
  }

  private static Expr compare(Column column, Comparison.Operator operator, int value) {
    return new Comparison(operator, column, Literal.integer(value));
  }

  private static Expr equal(Scan a, int ofA, Scan b, int ofB) {
    return Comparison.equal(column(a, ofA), column(b, ofB));
  }

  private static Join join(JoinKind kind, Plan left, Plan right, Expr... conditions) {
    return new Join(kind, left, right, List.of(conditions));
  }
}
