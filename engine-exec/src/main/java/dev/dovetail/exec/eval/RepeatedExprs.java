package dev.dovetail.exec.eval;

import dev.dovetail.core.expr.And;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Call;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.InList;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.expr.Not;
import dev.dovetail.core.expr.Or;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the subexpressions that occur more than once and are worth computing only once. */
final class RepeatedExprs {
  private final Set<Expr> seen = new HashSet<>();
  private final Set<Expr> repeated = new HashSet<>();

  private RepeatedExprs() {}

  static Set<Expr> in(List<Expr> exprs) {
    RepeatedExprs search = new RepeatedExprs();
    exprs.forEach(search::visit);
    return search.repeated;
  }

  /** Tests are cheaper to repeat than to remember, though their operands may not be. */
  static boolean computesValue(Expr expr) {
    return switch (expr) {
      case Arithmetic _, Cast _, Case _, Coalesce _, Call _ -> true;
      case Column _, Literal _, Comparison _, And _, Or _, Not _, Is _, InList _ -> false;
    };
  }

  private void visit(Expr expr) {
    if (computesValue(expr) && !seen.add(expr) && !expr.isVolatile()) {
      repeated.add(expr);
      return;
    }
    for (Expr child : expr.children()) {
      visit(child);
    }
  }
}
