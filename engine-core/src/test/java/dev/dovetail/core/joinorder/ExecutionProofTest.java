package dev.dovetail.core.joinorder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.Scan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Every allowed order gives the written order's rows, on tables with NULLs, duplicates or no rows.
 */
class ExecutionProofTest {
  private static final int MOST_ORDERS_PER_TREE = 30;

  private final Random random = new Random(2);
  private long executed;

  @Test
  void everyTreeOfThreeRelationsStrictOrNot() {
    for (Shape tree : Shape.all(0, 3, CompletenessProofTest.FIVE_KINDS, true)) {
      executeOrders(new TestPlans(random).of(tree), Effort.samples(8));
    }
    Effort.report("every tree of 3 relations: %,d executions agree", executed);
  }

  @Test
  void everyStrictTreeOfFourRelations() {
    for (Shape tree : Shape.all(0, 4, CompletenessProofTest.FIVE_KINDS, false)) {
      executeOrders(new TestPlans(random).of(tree), Effort.samples(2));
    }
    Effort.report("every strict tree of 4 relations: %,d executions agree", executed);
  }

  /** These lie outside the paper's guarantee, so execution is their only check. */
  @ParameterizedTest
  @CsvSource({"3, 1500", "4, 1500", "5, 800", "6, 300", "7, 100"})
  void splitConditionsCrossProductsMarksAndFilters(int relations, int inEveryBuild) {
    for (int i = 0; i < Effort.samples(inEveryBuild); i++) {
      executeOrders(new TestPlans(random).unruly(0, relations), 4);
    }
    Effort.report(
        "%,d trees of %d relations with any conditions: %,d executions agree",
        Effort.samples(inEveryBuild), relations, executed);
  }

  @Test
  void aFilterBetweenTwoFullJoinsStaysBetweenThem() {
    Shape.Operator inner = new Shape.Operator(JoinKind.FULL, 0b110, 0b110);
    Join lower =
        (Join)
            new TestPlans(random)
                .of(new Shape.Node(inner, new Shape.Leaf(0b010), new Shape.Leaf(0b100)));
    Column read = lower.left().output().getFirst();
    Plan filtered = new Filter(lower, List.of(Comparison.equal(read, Literal.integer(1))));
    Plan other = new TestPlans(random).of(new Shape.Leaf(0b1000));
    Expr key = Comparison.equal(other.output().getFirst(), read);
    executeOrders(new Join(JoinKind.FULL, other, filtered, List.of(key)), 50);
  }

  private void executeOrders(Plan written, int databases) {
    SearchSpace space = new SearchSpace(written);
    List<JoinTree> orders = new ArrayList<>(space.orders());
    assertThat(orders).as(() -> "the orders of " + text(written)).isNotEmpty();
    Collections.shuffle(orders, random);
    List<Plan> plans =
        Stream.concat(
                Stream.of(space.model.writtenOrder()), orders.stream().limit(MOST_ORDERS_PER_TREE))
            .map(space::planOf)
            .toList();
    for (int i = 0; i < databases; i++) {
      Interpreter interpreter = new Interpreter(random);
      Map<Map<Column, Object>, Long> expected = interpreter.bag(written);
      for (Plan plan : plans) {
        assertThat(interpreter.bag(plan))
            .as(() -> text(written) + "\nreordered as\n" + text(plan))
            .isEqualTo(expected);
        executed++;
      }
    }
  }

  static String text(Plan plan) {
    return switch (plan) {
      case Join join ->
          "(%s %s %s ON %s)"
              .formatted(
                  text(join.left()),
                  join.kind(),
                  text(join.right()),
                  Wording.of(join.conditions()));
      case Filter filter ->
          "(%s WHERE %s)".formatted(text(filter.input()), Wording.of(filter.conditions()));
      default -> ((Scan) plan).alias();
    };
  }
}
