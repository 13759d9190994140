package dev.dovetail.sql.bind;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.sql.parse.ast.ExprNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The terms of a WHERE or ON clause, in the order in which they run. Those that need no subquery go
 * first, so that subqueries see fewer rows, unless they can fail: a subquery may be their guard.
 *
 * @param plain conditions on the input as it is
 * @param dependent the other conditions, each with what it needs attached first
 */
record Conditions(List<Expr> plain, List<Dependent> dependent, ExpressionBinder binder) {
  /** A term that has prerequisites, or must wait for one that has. */
  record Dependent(List<Prerequisites.Step> steps, List<Expr> conditions) {}

  static Conditions bind(ExprNode clause, ExpressionBinder binder) {
    Conditions conditions = new Conditions(new ArrayList<>(), new ArrayList<>(), binder);
    conditions.add(clause);
    return conditions;
  }

  /** The input under all the conditions. */
  Plan filter(Plan input) {
    return filterDependent(Filter.of(input, plain));
  }

  Plan filterDependent(Plan input) {
    Plan plan = input;
    for (Dependent term : dependent) {
      plan = Filter.of(binder.prerequisites().attach(plan, term.steps()), term.conditions());
    }
    return plan;
  }

  private void add(ExprNode node) {
    if (node instanceof ExprNode.Logical and && and.conjunction()) {
      and.terms().forEach(this::add);
      return;
    }
    Expr condition = binder.condition(node, binder.clause());
    if (binder.prerequisites().isEmpty() && (dependent.isEmpty() || mayGoFirst(condition))) {
      plain.addAll(And.termsOf(condition));
    } else {
      dependent.add(new Dependent(binder.prerequisites().drain(), And.termsOf(condition)));
    }
  }

  /** An equality between two tables always may, or they would be joined as a cross product. */
  private boolean mayGoFirst(Expr condition) {
    return !binder.environment().context().properties().canFail(condition)
        || (condition instanceof Comparison(var operator, Expr left, Expr right)
            && (operator == Comparison.Operator.EQUAL
                || operator == Comparison.Operator.NOT_DISTINCT)
            && !tablesOf(left).isEmpty()
            && !tablesOf(right).isEmpty()
            && tablesOf(condition).size() > 1);
  }

  private Set<String> tablesOf(Expr expr) {
    Set<Column> columns = expr.columns();
    return binder.scope().entries().stream()
        .filter(entry -> columns.contains(entry.column()))
        .map(Scope.Entry::qualifier)
        .collect(Collectors.toSet());
  }
}
