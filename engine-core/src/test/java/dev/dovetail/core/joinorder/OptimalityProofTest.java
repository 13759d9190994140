package dev.dovetail.core.joinorder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.properties.PlanProperties;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * DPsub finds the cheapest of all plans, DPhyp finds one as cheap, and greedy never does better.
 */
class OptimalityProofTest {
  private static final int MOST_BY_BRUTE_FORCE = 7;
  private static final double ROUNDING = 1e-11;

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5, 6, 7, 9, 12})
  void onRandomGraphs(int relations) {
    Random random = new Random(relations);
    int graphs = Effort.samples(relations <= 6 ? 150 : 60);
    int greedyWorse = 0;
    for (int i = 0; i < graphs; i++) {
      TestPlans plans = new TestPlans(random);
      double density = random.nextDouble(0.1, 0.8);
      Plan plan =
          switch (i % 3) {
            case 0 -> plans.innerJoins(relations, (_, _) -> random.nextDouble() < density);
            case 1 ->
                plans.of(Shape.random(0, relations, CompletenessProofTest.FIVE_KINDS, random));
            default -> searchable(plans, relations);
          };
      greedyWorse += compareSearches(plan) ? 1 : 0;
    }
    if (relations >= 5) {
      assertThat(greedyWorse).as("graphs that tell the searches apart").isPositive();
    }
    Effort.report(
        "%,d graphs of %d relations: DPsub and DPhyp optimal, greedy worse on %,d",
        graphs, relations, greedyWorse);
  }

  /** A tree whose root is a barrier has no join to search for. */
  private static Plan searchable(TestPlans plans, int relations) {
    return Stream.generate(() -> plans.unruly(0, relations))
        .filter(plan -> WrittenTree.isMovable(plan, false, new PlanProperties()))
        .findFirst()
        .orElseThrow();
  }

  /** Returns whether greedy did worse. */
  private static boolean compareSearches(Plan plan) {
    SearchSpace space = new SearchSpace(plan);
    Supplier<String> text = () -> ExecutionProofTest.text(plan);
    PlanTable bySubsets = DpSub.search(space.graph, space.model, new Cancellation());
    PlanTable byPairs = DpHyp.search(space.graph, space.model, Long.MAX_VALUE, new Cancellation());
    assertThat(bySubsets.best()).as(text).isNotNull();
    double best = bySubsets.best().cost();
    if (space.graph.size() <= MOST_BY_BRUTE_FORCE) {
      double least = space.orders().stream().mapToDouble(JoinTree::cost).min().orElseThrow();
      assertThat(best).as(text).isCloseTo(least, within(best * ROUNDING));
    }
    assertThat(byPairs.best().cost()).as(text).isCloseTo(best, within(best * ROUNDING));
    assertThat(byPairs.joinsCosted()).as(text).isEqualTo(bySubsets.joinsCosted());
    double greedy = Greedy.search(space.graph, space.model, new Cancellation()).best().cost();
    assertThat(greedy).as(text).isGreaterThanOrEqualTo(best * (1 - ROUNDING));
    return greedy > best * (1 + ROUNDING);
  }
}
