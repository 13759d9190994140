package dev.dovetail.core.rewrite.expression;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Or;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.plan.properties.PlanProperties;
import dev.dovetail.core.rewrite.Conditions;
import dev.dovetail.core.rewrite.RewriteContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Takes what all branches of an OR have in common out of it. In {@code (a.k = b.k AND p) OR (a.k =
 * b.k AND q)} the equality is hidden, and the join would compare every pair of rows; in {@code a.k
 * = b.k AND (p OR q)} it is a hash key.
 */
public final class FactorDisjunctions {
  private FactorDisjunctions() {}

  public static Plan apply(Plan plan, RewriteContext context) {
    PlanProperties properties = context.properties();
    return PlanWalk.bottomUp(
        plan,
        node ->
            Conditions.change(
                node,
                conditions -> {
                  List<Expr> factored = new ArrayList<>();
                  conditions.forEach(
                      condition -> factored.addAll(And.termsOf(factor(condition, properties))));
                  return factored;
                }));
  }

  public static Expr factor(Expr condition, PlanProperties properties) {
    if (!(condition instanceof And || condition instanceof Or)) {
      return condition;
    }
    Expr expr = condition.mapChildren(child -> factor(child, properties));
    if (!(expr instanceof Or or)) {
      return expr;
    }
    Set<Expr> common = new LinkedHashSet<>(And.termsOf(or.children().getFirst()));
    for (Expr branch : or.children()) {
      Set<Expr> terms = new HashSet<>(And.termsOf(branch));
      common.removeIf(term -> !Conditions.includes(terms, term));
      if (common.isEmpty()) {
        return or;
      }
    }
    common.removeIf(term -> !properties.isMovable(term));
    if (common.isEmpty()) {
      return or;
    }
    List<Expr> remainders = new ArrayList<>();
    for (Expr branch : or.children()) {
      remainders.add(
          And.of(
              And.termsOf(branch).stream()
                  .filter(term -> !Conditions.includes(common, term))
                  .toList()));
    }
    List<Expr> factors = new ArrayList<>(common);
    factors.add(SimplifyExpressions.simplify(Or.of(remainders)));
    return And.of(factors);
  }
}
