package dev.dovetail.core.plan.properties;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.catalog.Table;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.DependentJoin;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanCopier;
import dev.dovetail.core.plan.PlanPrinter;
import dev.dovetail.core.plan.PlanVerifier;
import dev.dovetail.core.plan.Query;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.plan.With;
import dev.dovetail.core.type.SqlType;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Every table here has a unique {@code id} and a {@code ref} with repeats and NULLs. */
class PlanPropertiesTest {
  private final PlanProperties properties = new PlanProperties();
  private final IdAllocator ids = new IdAllocator();
  private final Scan orders = scan("orders");
  private final Scan customer = scan("customer");
  private final List<Expr> byForeignKey = List.of(Comparison.equal(ref(orders), id(customer)));

  private record KeyedTable(TableSchema schema, long rowCount) implements Table {
    @Override
    public ColumnStatistics statistics(int ordinal) {
      return ordinal == 0
          ? new ColumnStatistics(0, 100, null, true, false)
          : new ColumnStatistics(5, 10, null, false, false);
    }

    @Override
    public double distinctCount(List<Integer> ordinals) {
      return 100;
    }
  }

  @Test
  void aKeySurvivesAJoinWithOnePartner() {
    Dependencies joined =
        properties.dependenciesOf(new Join(JoinKind.INNER, orders, customer, byForeignKey));
    assertThat(joined.isKey(List.of(id(orders)))).isTrue();
    assertThat(joined.isKey(List.of(id(customer)))).isFalse();
    assertThat(joined.determines(List.of(ref(orders)), ref(customer))).isTrue();
  }

  @Test
  void paddingBreaksWhatAConstantDetermined() {
    Plan one = new Filter(customer, List.of(Comparison.equal(ref(customer), Literal.integer(1))));
    assertThat(
            properties
                .dependenciesOf(new Join(JoinKind.INNER, orders, one, byForeignKey))
                .determines(List.of(), ref(customer)))
        .isTrue();
    assertThat(
            properties
                .dependenciesOf(new Join(JoinKind.LEFT, orders, one, byForeignKey))
                .determines(List.of(), ref(customer)))
        .isFalse();
  }

  @Test
  void aPaddedRowLooksLikeTheGroupOfNulls() {
    Column count = ids.newColumn("n", SqlType.BIGINT);
    Plan groups =
        new Aggregate(
            customer,
            List.of(ref(customer)),
            List.of(new AggregateCall(count, AggregateFunction.COUNT_ROWS, List.of())));
    Plan padded =
        new Join(
            JoinKind.LEFT,
            orders,
            groups,
            List.of(Comparison.notDistinct(ref(orders), ref(customer))));
    assertThat(properties.dependenciesOf(groups).determines(List.of(ref(customer)), count))
        .isTrue();
    assertThat(properties.dependenciesOf(padded).determines(List.of(ref(customer)), count))
        .isFalse();
    assertThat(properties.dependenciesOf(padded).determines(List.of(ref(orders)), count)).isTrue();
  }

  @Test
  void joinsRemoveAndAddNulls() {
    Plan inner = new Join(JoinKind.INNER, orders, customer, byForeignKey);
    Plan left = new Join(JoinKind.LEFT, orders, customer, byForeignKey);
    assertThat(properties.isNeverNull(inner, ref(orders))).isTrue();
    assertThat(properties.isNeverNull(left, ref(orders))).isFalse();
    assertThat(properties.isNeverNull(left, id(orders))).isTrue();
    assertThat(properties.isNeverNull(left, id(customer))).isFalse();
  }

  @Test
  void aCopyCanStandBesideItsOriginal() {
    Column read = ids.copyOf(id(orders));
    int shared = ids.nextId();
    Plan original =
        new With(
            shared, "w", orders, new SharedScan(shared, "w", List.of(read), List.of(id(orders))));
    Plan copy = new PlanCopier(ids).copy(original);
    assertThat(PlanPrinter.print(copy)).isEqualTo(PlanPrinter.print(original));
    assertThat(problems(new Join(JoinKind.INNER, original, copy, List.of()))).isEmpty();
    assertThat(problems(new Join(JoinKind.INNER, original, original, List.of())))
        .anyMatch(problem -> problem.contains("a second time"));
  }

  @Test
  void onlyASubqueryMayReadOuterColumns() {
    Join join = new Join(JoinKind.SEMI, orders, new Filter(customer, byForeignKey), List.of());
    assertThat(problems(new DependentJoin(join))).isEmpty();
    assertThat(problems(join)).singleElement().asString().contains("which no input has");
  }

  private static List<String> problems(Plan plan) {
    return PlanVerifier.problems(new Query(plan, List.of(), List.of()));
  }

  private Scan scan(String name) {
    TableSchema schema =
        new TableSchema(
            name,
            List.of(
                new TableSchema.Field("id", SqlType.INTEGER, false),
                new TableSchema.Field("ref", SqlType.INTEGER, false)),
            List.of());
    return new Scan(
        new KeyedTable(schema, 100),
        name,
        List.of(
            ids.newColumn(name, "id", SqlType.INTEGER),
            ids.newColumn(name, "ref", SqlType.INTEGER)),
        List.of(0, 1));
  }

  private static Column id(Scan scan) {
    return scan.output().getFirst();
  }

  private static Column ref(Scan scan) {
    return scan.output().getLast();
  }
}
