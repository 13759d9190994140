package dev.dovetail.sql.unparse;

import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Aggregate;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.Project;
import dev.dovetail.core.plan.SharedScan;
import dev.dovetail.core.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Replaces {@link AggregateFunction#PARTIAL_SUM}, which SQL cannot name. Its one opaque column
 * becomes two: an ordinary sum, and a count that travels beside it up to the final average.
 */
final class PartialSums {
  private final Map<Column, Column> counts = new HashMap<>();

  private PartialSums() {}

  static Plan spellOut(Plan plan) {
    return PlanWalk.bottomUp(plan, new PartialSums()::rewrite);
  }

  private Plan rewrite(Plan plan) {
    if (plan instanceof Aggregate aggregate) {
      return aggregate(aggregate);
    }
    if (plan instanceof Project project && !counts.isEmpty()) {
      List<Project.Assignment> assignments = new ArrayList<>(project.assignments());
      for (Project.Assignment each : project.assignments()) {
        if (each.value() instanceof Column value && counts.get(value) instanceof Column count) {
          assignments.add(new Project.Assignment(countOf(each.column()), count));
        }
      }
      return new Project(project.input(), assignments);
    }
    if (plan instanceof SharedScan scan && !counts.isEmpty()) {
      List<Column> output = new ArrayList<>(scan.output());
      List<Column> sources = new ArrayList<>(scan.sources());
      for (int i = 0; i < scan.output().size(); i++) {
        if (counts.get(sources.get(i)) instanceof Column count) {
          sources.add(count);
          output.add(countOf(output.get(i)));
        }
      }
      return new SharedScan(scan.id(), scan.name(), output, sources);
    }
    return plan;
  }

  private Plan aggregate(Aggregate aggregate) {
    List<AggregateCall> calls = new ArrayList<>();
    List<Project.Assignment> averages = new ArrayList<>();
    for (AggregateCall call : aggregate.calls()) {
      AggregateFunction function = call.function();
      if (function != AggregateFunction.PARTIAL_SUM
          && function != AggregateFunction.SUM_OF_PARTIALS
          && function != AggregateFunction.AVG_OF_PARTIALS) {
        calls.add(call);
        continue;
      }
      Column sum = call.column();
      Column count = countOf(sum);
      if (function == AggregateFunction.AVG_OF_PARTIALS) {
        sum = new Column(-2 * sum.id() - 2, "", "sum", SqlType.DOUBLE);
        // Where the count is 0 the sum is NULL, so this division never fails.
        Expr quotient =
            new Arithmetic(
                Arithmetic.Operator.DIVIDE, sum, Cast.to(count, SqlType.DOUBLE), SqlType.DOUBLE);
        averages.add(new Project.Assignment(call.column(), quotient));
      }
      calls.add(
          new AggregateCall(
              sum, AggregateFunction.SUM, call.arguments(), false, call.filter(), List.of()));
      Column earlier =
          call.arguments().getFirst() instanceof Column column ? counts.get(column) : null;
      calls.add(
          earlier == null
              ? new AggregateCall(
                  count, AggregateFunction.COUNT, call.arguments(), false, call.filter(), List.of())
              : new AggregateCall(
                  count, AggregateFunction.SUM, List.of(earlier), false, call.filter(), List.of()));
      if (function != AggregateFunction.PARTIAL_SUM) {
        counts.remove(call.column());
      }
    }
    return calls.equals(aggregate.calls())
        ? aggregate
        : Project.extend(new Aggregate(aggregate.input(), aggregate.keys(), calls), averages);
  }

  /** Its id is negative, and so unlike any of the plan. */
  private Column countOf(Column sum) {
    return counts.computeIfAbsent(
        sum, _ -> new Column(-2 * sum.id() - 1, "", "count of " + sum.name(), SqlType.BIGINT));
  }
}
