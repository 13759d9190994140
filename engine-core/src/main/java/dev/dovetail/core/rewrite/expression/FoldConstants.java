package dev.dovetail.core.rewrite.expression;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.NodeExpressions;
import dev.dovetail.core.plan.Plan;
import dev.dovetail.core.plan.PlanWalk;
import dev.dovetail.core.rewrite.RewriteContext;

/**
 * Computes what reads no column once, with the executor's own evaluator. An expression that fails
 * stays as it is, since no row may ever reach it: {@code CASE WHEN x < 0 THEN 1 / 0 END}.
 */
public final class FoldConstants {
  private FoldConstants() {}

  public static Plan apply(Plan plan, RewriteContext context) {
    return PlanWalk.bottomUp(plan, node -> NodeExpressions.map(node, expr -> fold(expr, context)));
  }

  private static Expr fold(Expr original, RewriteContext context) {
    if (original instanceof Column || original instanceof Literal) {
      return original;
    }
    Expr expr = original.mapChildren(child -> fold(child, context));
    for (Expr child : expr.children()) {
      if (!(child instanceof Literal)) {
        return expr;
      }
    }
    // An AND or OR whose other terms were folded away leaves a bare column or literal.
    if (expr instanceof Column || expr instanceof Literal || expr.isVolatile()) {
      return expr;
    }
    context.cancellation().check();
    try {
      return context.constants().evaluate(expr);
    } catch (SqlException failure) {
      return expr;
    }
  }
}
