package dev.dovetail.core.plan;

import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Traversals of a whole plan. */
public final class PlanWalk {
  private PlanWalk() {}

  /** Rewrites each node after its inputs. */
  public static Plan bottomUp(Plan plan, UnaryOperator<Plan> rule) {
    return rule.apply(plan.mapInputs(input -> bottomUp(input, rule)));
  }

  /** Visits each node after its inputs, and so a shared definition before its readers. */
  public static void forEach(Plan plan, Consumer<Plan> visitor) {
    for (Plan input : plan.inputs()) {
      forEach(input, visitor);
    }
    visitor.accept(plan);
  }

  /** Whether the plan or any node beneath it passes the test. */
  public static boolean contains(Plan plan, Predicate<Plan> test) {
    if (test.test(plan)) {
      return true;
    }
    for (Plan input : plan.inputs()) {
      if (contains(input, test)) {
        return true;
      }
    }
    return false;
  }
}
