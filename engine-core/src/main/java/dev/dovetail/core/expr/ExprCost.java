package dev.dovetail.core.expr;

/** What evaluating an expression costs. */
public final class ExprCost {
  private static final double TEXT_COMPARISON = 3;
  private static final double DIVISION = 4;
  private static final double TEXT_CONVERSION = 20;
  private static final int LONGEST_COMPARED_LIST = 4;

  private ExprCost() {}

  /** Work per row, where comparing two integers is 1. Columns and literals are free. */
  public static double of(Expr expr) {
    double cost = ownCost(expr);
    for (Expr child : expr.children()) {
      cost += of(child);
    }
    return cost;
  }

  private static double ownCost(Expr expr) {
    return switch (expr) {
      case Column _, Literal _ -> 0;
      case And _, Or _, Not _, Is _ -> 0.5;
      case Comparison comparison -> comparing(comparison.left());
      case InList in ->
          comparing(in.operand()) * Math.min(in.values().size(), LONGEST_COMPARED_LIST);
      case Arithmetic arithmetic ->
          switch (arithmetic.operator()) {
            case ADD, SUBTRACT, MULTIPLY -> 1;
            case DIVIDE, MODULO -> DIVISION;
          };
      case Cast cast ->
          cast.type().isText() || cast.operand().type().isText() ? TEXT_CONVERSION : 1;
      case Case choice -> 1 + choice.branches().size();
      case Coalesce coalesce -> coalesce.children().size();
      case Call call -> call.function().cost();
    };
  }

  private static double comparing(Expr operand) {
    return operand.type().isText() ? TEXT_COMPARISON : 1;
  }
}
