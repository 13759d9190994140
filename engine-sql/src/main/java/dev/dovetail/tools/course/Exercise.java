package dev.dovetail.tools.course;

import dev.dovetail.sql.api.joins.JoinCostModel;
import dev.dovetail.sql.api.joins.JoinEnumerator;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * The exercises. Each has a starter file, whose comment sets the task, and a goal that is checked.
 */
public enum Exercise {
  GREEDY("MyGreedy.java", "Write the greedy search", JoinEnumerator.class),
  DPSUB("MyDpSub.java", "Find the cheapest plan by dynamic programming", JoinEnumerator.class),
  COST_MODEL(
      "MyCostModel.java",
      "Write a cost model that avoids large intermediate results",
      JoinCostModel.class);

  /** The scale of the skew workload, on whose queries the exercises are checked. */
  public static final double SCALE = 0.05;

  private static final double ROUNDING = 1.001;

  /** Greedy searches may break ties differently. */
  private static final double NEAR_GREEDY = 1.1;

  private static final double NEAR_DPSUB_ROWS = 1.5;

  private final String fileName;
  private final String title;
  private final Class<?> kind;

  Exercise(String fileName, String title, Class<?> kind) {
    this.fileName = fileName;
    this.title = title;
    this.kind = kind;
  }

  public String fileName() {
    return fileName;
  }

  public String title() {
    return title;
  }

  /**
   * The source of the starter file. It compiles and makes legal plans, but does not meet the goal.
   */
  public String starter() {
    try (InputStream in =
        Objects.requireNonNull(Exercise.class.getResourceAsStream(fileName + ".txt"))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * @throws StudentMistake unless the code is of the kind that the exercise asks for
   */
  public void requireKindOf(StudentOptimizer student) {
    if (!student.is(kind)
        || (student.is(JoinEnumerator.class) && student.is(JoinCostModel.class))) {
      throw new StudentMistake(
          "this exercise needs a class that implements only " + kind.getSimpleName());
    }
  }

  /** The ways in which the checks of all the queries fall short of the goal; none if it is met. */
  public List<String> shortcomings(List<PlanCheck> checks) {
    List<String> found = new ArrayList<>();
    List<PlanCheck.Legal> legal =
        checks.stream()
            .filter(PlanCheck.Legal.class::isInstance)
            .map(PlanCheck.Legal.class::cast)
            .toList();
    note(found, "there is no right plan for", checks, PlanCheck.Wrong.class::isInstance);
    note(found, "the plan is too slow to check for", legal, check -> check.joinRows() < 0);
    switch (this) {
      case GREEDY -> {
        note(
            found,
            "more than n³ joins were costed for",
            legal,
            check -> check.joinsCosted() > Math.pow(check.tables(), 3));
        double mean = geometricMean(legal, PlanCheck.Legal::overGreedy);
        if (mean > NEAR_GREEDY) {
          found.add(
              String.format(
                  Locale.ROOT,
                  "the plans cost %.2f times those of Dovetail's greedy, and the goal is %.1f",
                  mean,
                  NEAR_GREEDY));
        }
      }
      case DPSUB ->
          note(
              found, "there is a cheaper plan for", legal, check -> check.overOptimum() > ROUNDING);
      case COST_MODEL -> {
        double ratio =
            legal.stream().mapToLong(PlanCheck.Legal::joinRows).sum()
                / (1.0 + legal.stream().mapToLong(PlanCheck.Legal::joinRowsOfDpSub).sum());
        if (ratio > NEAR_DPSUB_ROWS) {
          found.add(
              String.format(
                  Locale.ROOT,
                  "the joins output %.2f times the rows of Dovetail's plans, and the goal is %.1f",
                  ratio,
                  NEAR_DPSUB_ROWS));
        }
      }
    }
    return found;
  }

  private static <T extends PlanCheck> void note(
      List<String> found, String fault, List<T> checks, Predicate<T> hasFault) {
    String queries =
        checks.stream().filter(hasFault).map(PlanCheck::query).collect(Collectors.joining(", "));
    if (!queries.isEmpty()) {
      found.add(fault + " " + queries);
    }
  }

  private static double geometricMean(
      List<PlanCheck.Legal> checks, ToDoubleFunction<PlanCheck.Legal> figure) {
    return Math.exp(checks.stream().mapToDouble(figure).map(Math::log).average().orElse(0));
  }
}
