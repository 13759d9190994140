package dev.dovetail.sql.bind;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.Filter;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.sql.parse.ast.ExprNode;
import java.util.ArrayList;
import java.util.List;

/**
 * The terms of a WHERE or ON clause, parted into those that need no subquery and the rest.
 *
 * @param plain conditions on the input as it is
 * @param dependent the other conditions, each with what it needs attached first
 */
record Conditions(List<Expr> plain, List<Dependent> dependent, Prerequisites attacher) {
  /** A term that has prerequisites. */
  record Dependent(List<Prerequisites.Step> steps, List<Expr> conditions) {}

  static Conditions bind(ExprNode clause, ExpressionBinder binder) {
    Conditions conditions =
        new Conditions(new ArrayList<>(), new ArrayList<>(), binder.prerequisites());
    conditions.add(clause, binder);
    return conditions;
  }

  /** The input under all the conditions. The plain ones go first, so subqueries see fewer rows. */
  Plan filter(Plan input) {
    return filterDependent(Filter.of(input, plain));
  }

  Plan filterDependent(Plan input) {
    Plan plan = input;
    for (Dependent term : dependent) {
      plan = Filter.of(attacher.attach(plan, term.steps()), term.conditions());
    }
    return plan;
  }

  private void add(ExprNode node, ExpressionBinder binder) {
    if (node instanceof ExprNode.Logical and && and.conjunction()) {
      and.terms().forEach(term -> add(term, binder));
      return;
    }
    List<Expr> terms = And.termsOf(binder.condition(node, binder.clause()));
    if (attacher.isEmpty()) {
      plain.addAll(terms);
    } else {
      dependent.add(new Dependent(attacher.drain(), terms));
    }
  }
}
