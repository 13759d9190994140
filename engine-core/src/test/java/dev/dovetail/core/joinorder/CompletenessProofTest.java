package dev.dovetail.core.joinorder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dovetail.core.plan.Join;
import dev.dovetail.core.plan.JoinKind;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.properties.PlanProperties;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The detector allows exactly the plans of {@link RewriteClosure}: none invalid, none missing. */
class CompletenessProofTest {
  static final List<JoinKind> THREE_KINDS = List.of(JoinKind.INNER, JoinKind.LEFT, JoinKind.ANTI);
  static final List<JoinKind> FIVE_KINDS =
      List.of(JoinKind.INNER, JoinKind.LEFT, JoinKind.FULL, JoinKind.SEMI, JoinKind.ANTI);

  private final TestPlans plans = new TestPlans(new Random(1));

  @ParameterizedTest
  @CsvSource({
    "3, false, 3, 30, 94",
    "3, false, 4, 495, 4697",
    "3, false, 5, 11010, 377616",
    "5, false, 3, 80, 243",
    "5, false, 4, 2080, 16298",
    "5, false, 5, 72320, 1641917",
    "5, true, 3, 1280, 3616",
    "5, true, 4, 133120, 886096"
  })
  void everyTree(
      int kinds, boolean nonStrict, int relations, int expectedTrees, long expectedPlans) {
    assumeTrue(Effort.EXHAUSTIVE || expectedTrees < 10_000, "run by ./dev verify-joins");
    List<Shape> trees = Shape.all(0, relations, kinds == 3 ? THREE_KINDS : FIVE_KINDS, nonStrict);
    long withDetector = 0;
    long withBarriers = 0;
    for (Shape tree : trees) {
      withDetector += compareWithClosure(tree);
      withBarriers += countWithBarriers(plans.of(tree));
    }
    assertThat(trees).hasSize(expectedTrees);
    assertThat(withDetector).isEqualTo(expectedPlans);
    Effort.report(
        "%d kinds, %s, %d relations: %,d trees, %,d plans (%,d without the detector), none invalid or missing",
        kinds,
        nonStrict ? "strict or not" : "strict",
        relations,
        trees.size(),
        withDetector,
        withBarriers);
  }

  @ParameterizedTest
  @CsvSource({"4, 1000", "5, 600", "6, 200", "7, 60"})
  void sampledTrees(int relations, int inEveryBuild) {
    Random random = new Random(relations);
    int trees = Effort.samples(inEveryBuild);
    long withDetector = 0;
    long withBarriers = 0;
    for (int i = 0; i < trees; i++) {
      Shape tree = Shape.random(0, relations, FIVE_KINDS, random);
      withDetector += compareWithClosure(tree);
      withBarriers += countWithBarriers(plans.of(tree));
    }
    assertThat(withDetector).isGreaterThan(withBarriers);
    Effort.report(
        "sampled, %d relations: %,d trees, %,d plans (%,d without the detector), none invalid or missing",
        relations, trees, withDetector, withBarriers);
  }

  /** Returns the number of plans. */
  private int compareWithClosure(Shape tree) {
    List<Shape.Operator> operators = new ArrayList<>();
    collectOperators(tree, operators);
    List<Shape> allowed = new ArrayList<>();
    for (JoinTree order : new SearchSpace(plans.of(tree)).orders()) {
      allowed.addAll(withMirrorImages(order, operators));
    }
    Set<Shape> closure = RewriteClosure.of(tree);
    if (allowed.size() != closure.size() || !closure.equals(new HashSet<>(allowed))) {
      assertThat(allowed).as("the plans of %s", tree).containsExactlyInAnyOrderElementsOf(closure);
    }
    return allowed.size();
  }

  private static List<Shape> withMirrorImages(JoinTree order, List<Shape.Operator> operators) {
    int all = (int) order.relations().mask();
    if (!(order instanceof JoinTree.Branch join)) {
      return List.of(new Shape.Leaf(all));
    }
    int left = (int) join.left().relations().mask();
    int named =
        operators.stream()
            .mapToInt(Shape.Operator::named)
            .filter(set -> (set & ~all) == 0 && (set & left) != 0 && (set & ~left) != 0)
            .findFirst()
            .orElseThrow();
    Shape.Operator written =
        operators.stream().filter(each -> each.named() == named).findFirst().orElseThrow();
    Shape.Operator operator = new Shape.Operator(join.kind(), named, written.strict());
    List<Shape> shapes = new ArrayList<>();
    List<Shape> rights = withMirrorImages(join.right(), operators);
    for (Shape a : withMirrorImages(join.left(), operators)) {
      for (Shape b : rights) {
        shapes.add(new Shape.Node(operator, a, b));
        if (commutes(join.kind())) {
          shapes.add(new Shape.Node(operator, b, a));
        }
      }
    }
    return shapes;
  }

  private static void collectOperators(Shape tree, List<Shape.Operator> into) {
    if (tree instanceof Shape.Node node) {
      collectOperators(node.left(), into);
      collectOperators(node.right(), into);
      into.add(node.operator());
    }
  }

  /** The plans under {@code conflict_detector = false}, mirror images included. */
  private static long countWithBarriers(Plan plan) {
    List<Plan> parts = plan.inputs();
    long count = plan instanceof Join join && commutes(join.kind()) ? 2 : 1;
    if (WrittenTree.isMovable(plan, true, new PlanProperties())) {
      SearchSpace space = new SearchSpace(plan, true);
      parts = space.graph.written().relations();
      count = (long) space.orders().size() << (parts.size() - 1);
    }
    for (Plan part : parts) {
      count *= countWithBarriers(part);
    }
    return count;
  }

  private static boolean commutes(JoinKind kind) {
    return kind == JoinKind.INNER || kind == JoinKind.FULL;
  }
}
