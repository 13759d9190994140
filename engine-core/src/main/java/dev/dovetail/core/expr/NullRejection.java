package dev.dovetail.core.expr;

import java.util.List;
import java.util.Set;

/**
 * Decides what an expression gives when some columns are NULL, as they are in a row that an outer
 * join has padded. It evaluates the expression over sets of possible outcomes, so it sees that
 * {@code NOT (r.x IS NULL)} rejects such a row and that {@code coalesce(r.x, 0) = l.x} does not.
 * When in doubt it allows every outcome, which only ever forbids a rewrite.
 */
public final class NullRejection {
  // A value that is not boolean counts as TRUE | FALSE when it is not NULL.
  private static final int TRUE = 1;
  private static final int FALSE = 2;
  private static final int NULL = 4;
  private static final int NOT_NULL = TRUE | FALSE;
  private static final int ANYTHING = NOT_NULL | NULL;

  private final Set<Column> allNull;

  private NullRejection(Set<Column> allNull) {
    this.allNull = allNull;
  }

  /** Whether the predicate cannot be TRUE when all the given columns are NULL. */
  public static boolean isStrict(Expr predicate, Set<Column> allNull) {
    return (new NullRejection(allNull).outcomes(predicate) & TRUE) == 0;
  }

  /** Whether some predicate of the list cannot be TRUE when all the given columns are NULL. */
  public static boolean anyIsStrict(List<Expr> predicates, Set<Column> allNull) {
    for (Expr predicate : predicates) {
      if (isStrict(predicate, allNull)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the value is certainly NULL when all the given columns are. */
  public static boolean yieldsNull(Expr value, Set<Column> allNull) {
    return new NullRejection(allNull).outcomes(value) == NULL;
  }

  private int outcomes(Expr expr) {
    return switch (expr) {
      case Column column -> allNull.contains(column) ? NULL : ANYTHING;
      case Literal literal -> literal(literal);
      case Comparison c when c.operator().isNullSafe() -> nullSafe(c);
      case Comparison _, Arithmetic _, Cast _, InList _ -> nullOnNullOperand(expr);
      case Call call -> call.function().isStrict() ? nullOnNullOperand(call) : ANYTHING;
      case And and -> connective(and.children(), FALSE, TRUE);
      case Or or -> connective(or.children(), TRUE, FALSE);
      case Not not -> negate(outcomes(not.operand()));
      case Is is -> test(is);
      case Case choice -> choice(choice);
      case Coalesce coalesce -> coalesce(coalesce);
    };
  }

  private static int literal(Literal literal) {
    return switch (literal.value()) {
      case null -> NULL;
      case Boolean truth -> truth ? TRUE : FALSE;
      default -> NOT_NULL;
    };
  }

  private int nullOnNullOperand(Expr expr) {
    for (Expr operand : expr.children()) {
      if (outcomes(operand) == NULL) {
        return NULL;
      }
    }
    return ANYTHING;
  }

  private int nullSafe(Comparison comparison) {
    int left = outcomes(comparison.left());
    int right = outcomes(comparison.right());
    int same = NOT_NULL;
    if (left == NULL && right == NULL) {
      same = TRUE;
    } else if ((left == NULL || right == NULL) && (left & right) == 0) {
      same = FALSE;
    }
    return comparison.operator() == Comparison.Operator.NOT_DISTINCT ? same : negate(same);
  }

  /** AND or OR: one {@code decisive} term settles it, and it is {@code neutral} if all are. */
  private int connective(List<Expr> terms, int decisive, int neutral) {
    int some = 0;
    int every = ANYTHING;
    for (Expr term : terms) {
      int outcomes = outcomes(term);
      if (outcomes == decisive) {
        return decisive;
      }
      some |= outcomes;
      every &= outcomes;
    }
    return (some & (decisive | NULL)) | (every & neutral);
  }

  private static int negate(int outcomes) {
    return (outcomes & NULL)
        | ((outcomes & TRUE) == 0 ? 0 : FALSE)
        | ((outcomes & FALSE) == 0 ? 0 : TRUE);
  }

  private int test(Is is) {
    int accepted =
        switch (is.test()) {
          case NULL -> NULL;
          case NOT_NULL -> NOT_NULL;
          case TRUE -> TRUE;
          case NOT_TRUE -> FALSE | NULL;
          case FALSE -> FALSE;
          case NOT_FALSE -> TRUE | NULL;
        };
    int operand = outcomes(is.operand());
    return ((operand & accepted) == 0 ? 0 : TRUE) | ((operand & ~accepted) == 0 ? 0 : FALSE);
  }

  private int choice(Case choice) {
    int result = 0;
    for (Case.When branch : choice.branches()) {
      int condition = outcomes(branch.condition());
      if ((condition & TRUE) != 0) {
        result |= outcomes(branch.result());
      }
      if (condition == TRUE) {
        return result;
      }
    }
    return result | outcomes(choice.otherwise());
  }

  private int coalesce(Coalesce coalesce) {
    int result = 0;
    for (Expr operand : coalesce.children()) {
      int outcomes = outcomes(operand);
      result |= outcomes & NOT_NULL;
      if ((outcomes & NULL) == 0) {
        return result;
      }
    }
    return result | NULL;
  }
}
