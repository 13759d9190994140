package dev.dovetail.core.expr;

/** The executor's own evaluator, lent to the planner so that folding cannot disagree with a run. */
public interface ConstantEvaluator {
  /**
   * The value of an expression that reads no column.
   *
   * @throws SqlException if evaluating it fails, as dividing by zero does
   */
  Literal evaluate(Expr constant);
}
