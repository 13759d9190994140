package dev.dovetail.sql.bind;

import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Risk;
import dev.dovetail.sql.parse.ast.ExprNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tests that a row must pass to reach a later part of one CASE, COALESCE, AND, OR or FILTER.
 *
 * <p>The executor evaluates such a part only for the rows that reach it. But a subquery is no part
 * of an expression: a join computes it beforehand, for every row. So in {@code n = 0 OR x > (SELECT
 * 1 / n)} that join has to be told {@code (n = 0) IS NOT TRUE}. A guard inside another adds its own
 * tests first, and the outer one then puts its tests before those.
 */
final class Guard {
  private final Environment environment;
  private final Prerequisites prerequisites;
  private final List<Is> tests = new ArrayList<>();

  Guard(ExpressionBinder binder) {
    environment = binder.environment();
    prerequisites = binder.prerequisites();
  }

  /** The guard of an aggregate's FILTER clause, which has no test if there is no clause. */
  static Guard ofFilter(@Nullable ExprNode filter, ExpressionBinder binder) {
    Guard guard = new Guard(binder);
    if (filter != null) {
      guard.require(binder.condition(filter, "FILTER"), Is.Test.TRUE);
    }
    return guard;
  }

  /** Lets only the rows whose value passes the test go further. */
  void require(Expr value, Is.Test test) {
    tests.add(new Is(value, test));
  }

  /** Lets the other rows go further, as after a branch of CASE. */
  void negateLast() {
    Is last = tests.removeLast();
    require(last.operand(), last.test().negated());
  }

  /** The tests so far. None gives NULL, so their AND stops at the first that a row fails. */
  List<Expr> tests() {
    return List.copyOf(tests);
  }

  /** The tested values, as the construct itself must read them. */
  List<Expr> values() {
    return tests.stream().map(Is::operand).toList();
  }

  /** Binds something that only the rows which pass the tests so far may evaluate. */
  <T> T bind(Supplier<T> binding) {
    int earlier = prerequisites.size();
    T bound = binding.get();
    protect(prerequisites.drainFrom(earlier));
    return bound;
  }

  /** Adds the steps to the prerequisites, with the tests on each that can fail. */
  void protect(List<Prerequisites.Step> steps) {
    for (Prerequisites.Step step : steps) {
      if (tests.isEmpty() || step.risk(environment.context().properties()) == Risk.NONE) {
        prerequisites.add(step);
      } else {
        computeVolatileValues();
        prerequisites.add(
            step.withGuard(Stream.concat(tests.stream(), step.guard().stream()).toList()));
      }
    }
  }

  /** The value, in a form that may be computed for every row without an error. */
  Expr protect(Expr value) {
    if (environment.context().properties().riskOf(value) == Risk.NONE) {
      return value;
    }
    computeVolatileValues();
    return Case.onlyWhere(tests(), value);
  }

  /** The construct and the step must agree on which rows pass, so {@code random()} runs once. */
  private void computeVolatileValues() {
    for (int i = 0; i < tests.size(); i++) {
      Is test = tests.get(i);
      if (test.isVolatile()) {
        Column column = environment.ids().newColumn("guard", test.operand().type());
        prerequisites.add(
            new Prerequisites.Computed(column, test.operand(), List.copyOf(tests.subList(0, i))));
        tests.set(i, new Is(column, test.test()));
      }
    }
  }
}
