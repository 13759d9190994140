package dev.dovetail.core.joinorder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.estimate.CardinalityEstimator;
import dev.dovetail.core.estimate.DescribedTable;
import dev.dovetail.core.estimate.FilterSampler;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Call;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Risk;
import dev.dovetail.core.expr.ScalarFunction;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.core.type.SqlType;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JoinReordererTest {
  private final IdAllocator ids = new IdAllocator();
  private final Scan big = table("big", 3_000_000, 18_000);
  private final Scan mid = table("mid", 18_000, 18_000);
  private final Scan tiny = table("tiny", 36, 36);
  private final Cancellation cancellation = new Cancellation();
  private Settings settings = Settings.DEFAULT;
  private Plan reordered;

  @Test
  void aSelectiveSemiJoinGoesFirstUnlessItIsABarrier() {
    Plan plan =
        join(JoinKind.SEMI, join(JoinKind.INNER, big, mid, key(big, mid)), tiny, key(big, tiny));
    assertThat(orders(plan)).containsExactly("mid join (big semi tiny)");
    settings = Settings.DEFAULT.with("join_order", "written");
    assertThat(orders(plan)).containsExactly("(big join mid) semi tiny");
    settings = Settings.DEFAULT.with("conflict_detector", "false");
    assertThat(orders(plan)).containsExactly("big join mid");
  }

  @Test
  void tablesListedSideBySideAreNotMultiplied() {
    Plan plan =
        join(
            JoinKind.INNER,
            join(JoinKind.INNER, big, mid),
            tiny,
            key(big, tiny),
            Comparison.equal(other(mid), other(tiny)));
    assertThat(orders(plan)).containsExactly("big join (mid join tiny)");
  }

  @Test
  void theEqualityBetweenTheLargestRelationsComesFirst() {
    search(
        join(
            JoinKind.INNER,
            join(JoinKind.INNER, big, mid, key(big, mid)),
            tiny,
            key(mid, tiny),
            key(big, tiny)));
    assertThat(((Join) reordered).conditions()).hasSize(2).startsWith(key(big, mid));
  }

  @Test
  void aRefusalNamesTheJoinsThePropertyAndTheRule() {
    JoinSearch search =
        search(
            join(
                JoinKind.LEFT,
                tiny,
                join(JoinKind.INNER, mid, big, key(mid, big)),
                key(tiny, mid)));
    assertThat(search.refusals())
        .map(JoinSearch.Refusal::describe)
        .containsExactly(
            "The left join of {tiny} and {mid, big} on tiny.k = mid.k cannot run before the inner join of {mid} and {big}"
                + " on mid.k = big.k: associativity(left, inner) does not hold. Rule {mid} -> {big}: inputs that hold any"
                + " of {mid} must hold all of {big}.");
    JoinSearch.Subset refused =
        search.table().stream().filter(subset -> subset.winner() == null).findFirst().orElseThrow();
    assertThat(refused.relations().members()).containsExactly(0, 1);
    assertThat(refused.refused()).map(JoinSearch.RefusedSplit::reason).isEqualTo(search.refusals());
    assertThat(search.table().getLast().winner()).isEqualTo(search.tree());
    assertThat(search.greedySteps())
        .map(search::describe)
        .containsExactly("big join mid", "tiny left (big join mid)");
  }

  @Test
  void aScalarSubqueryIsABarrier() {
    Plan single = join(JoinKind.SINGLE, big, mid, key(big, mid));
    search(join(JoinKind.INNER, single, tiny, key(big, tiny)));
    assertThat(reordered.inputs()).contains(single);
  }

  @Test
  void aVolatileConditionIsABarrier() {
    Expr coin =
        new Call(
            new Coin("coin", false, false, Risk.NONE, 1, OptionalDouble.empty()),
            List.of(),
            SqlType.BOOLEAN);
    Plan gamble = join(JoinKind.INNER, big, mid, key(big, mid), coin);
    search(join(JoinKind.INNER, gamble, tiny, key(big, tiny)));
    assertThat(reordered.inputs()).contains(gamble);
  }

  @Test
  void aDivisionWaitsForTheJoinsThatMayGuardIt() {
    Expr quotient =
        new Arithmetic(Arithmetic.Operator.DIVIDE, other(tiny), other(big), SqlType.INTEGER);
    Expr risky = new Comparison(Comparison.Operator.LESS, quotient, Literal.integer(1));
    Plan guarded = join(JoinKind.INNER, big, mid, key(big, mid));
    assertThat(orders(join(JoinKind.INNER, guarded, tiny, key(big, tiny), risky)))
        .containsExactly("mid join (big join tiny)");
    assertThat(((Join) reordered).conditions()).endsWith(risky);
  }

  @Test
  void eachSizeAndShapeGetsTheAlgorithmThatCanAffordIt() {
    TestPlans plans = new TestPlans(new Random(3));
    assertThat(search(plans.innerJoins(12, (_, _) -> true)).algorithm())
        .isEqualTo(JoinSearch.Algorithm.DPSUB);
    JoinSearch chain = search(plans.innerJoins(64, (a, b) -> b == a + 1));
    assertThat(chain.algorithm()).isEqualTo(JoinSearch.Algorithm.DPHYP);
    assertThat(chain.plansConsidered()).isEqualTo((64 * 64 * 64 - 64) / 6);
    assertThat(search(plans.innerJoins(40, (a, _) -> a == 0)).algorithm())
        .isEqualTo(JoinSearch.Algorithm.GREEDY);
    settings = Settings.DEFAULT.with("join_order", "dpsub");
    assertThat(search(plans.innerJoins(16, (a, b) -> b == a + 1)).algorithm())
        .isEqualTo(JoinSearch.Algorithm.DPSUB);
    assertThat(search(plans.innerJoins(17, (a, b) -> b == a + 1)).algorithm())
        .isEqualTo(JoinSearch.Algorithm.GREEDY);
  }

  @Test
  void manyUnconnectedTablesAreCheapToOrder() {
    JoinSearch search = search(new TestPlans(new Random(5)).innerJoins(16, (_, _) -> false));
    assertThat(search.plansConsidered()).isEqualTo((16 * 16 * 16 - 16) / 6);
  }

  @Test
  void greedyTakesHundredsOfRelationsOfAnyKind() {
    Plan plan = new TestPlans(new Random(4)).unruly(0, 200);
    JoinSearch search = search(plan);
    assertThat(search.algorithm()).isEqualTo(JoinSearch.Algorithm.GREEDY);
    assertThat(search.tree().relations().size()).isEqualTo(200);
    assertThat(reordered.output()).containsExactlyInAnyOrderElementsOf(plan.output());
  }

  @Test
  void planningCanBeCancelled() {
    cancellation.cancel("enough");
    assertThatThrownBy(() -> search(join(JoinKind.INNER, big, mid)))
        .isInstanceOf(SqlException.class)
        .hasMessage("enough");
  }

  private record Coin(
      String name,
      boolean isDeterministic,
      boolean isStrict,
      Risk risk,
      double cost,
      OptionalDouble selectivity)
      implements ScalarFunction {}

  private List<JoinSearch> searches(Plan plan) {
    JoinReorderer reorderer =
        new JoinReorderer(
            settings,
            Guidance.NONE,
            new CardinalityEstimator(FilterSampler.NONE, new PlanProperties()),
            cancellation);
    reordered = reorderer.reorder(plan);
    return reorderer.searches();
  }

  private JoinSearch search(Plan plan) {
    return searches(plan).getLast();
  }

  private List<String> orders(Plan plan) {
    return searches(plan).stream().map(search -> search.describe(search.tree())).toList();
  }

  private Scan table(String name, long rows, long keys) {
    return new DescribedTable(name, rows).column("k", keys).column("v", keys).scan(ids);
  }

  private static Expr key(Scan a, Scan b) {
    return Comparison.equal(a.output().getFirst(), b.output().getFirst());
  }

  private static Column other(Scan scan) {
    return scan.output().getLast();
  }

  private static Join join(JoinKind kind, Plan left, Plan right, Expr... conditions) {
    return new Join(kind, left, right, List.of(conditions));
  }
}
