package dev.dovetail.sql.parse.ast;

import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as written. The NOT of {@code NOT IN} and its like is a {@link Negation}. */
public sealed interface ExprNode {
  int at();

  /** A name, with the table's name or empty before it. */
  record Name(String qualifier, String name, int at) implements ExprNode {}

  /** {@code *}, or {@code t.*} if the qualifier is not empty. */
  record Star(String qualifier, int at) implements ExprNode {}

  /** A number, a string, a boolean or NULL. */
  record Constant(Literal value, int at) implements ExprNode {}

  /** A {@code ?}, counted from 0. */
  record Parameter(int index, int at) implements ExprNode {}

  /** DEFAULT in place of a value, in INSERT or UPDATE. */
  record Default(int at) implements ExprNode {}

  /** Unary minus or plus. */
  record Signed(boolean negative, ExprNode operand, int at) implements ExprNode {}

  /** One of {@code + - * / %}. */
  record Calculation(Arithmetic.Operator operator, ExprNode left, ExprNode right, int at)
      implements ExprNode {}

  /** A comparison of values or rows. */
  record Compare(Comparison.Operator operator, ExprNode left, ExprNode right, int at)
      implements ExprNode {}

  /** A flat chain of ANDs, or of ORs. */
  record Logical(boolean conjunction, List<ExprNode> terms, int at) implements ExprNode {}

  /** NOT. */
  record Negation(ExprNode operand, int at) implements ExprNode {}

  /** IS NULL, IS TRUE and their like. */
  record IsTest(ExprNode operand, Is.Test test, int at) implements ExprNode {}

  /** BETWEEN. */
  record Between(ExprNode operand, ExprNode low, ExprNode high, int at) implements ExprNode {}

  /** IN with a list. */
  record In(ExprNode operand, List<ExprNode> values, int at) implements ExprNode {}

  /** A comparison with ANY row of a query. IN is {@code = ANY}; ALL is written with NOT. */
  record Any(Comparison.Operator operator, ExprNode operand, QueryNode query, int at)
      implements ExprNode {}

  /** EXISTS. */
  record Exists(QueryNode query, int at) implements ExprNode {}

  /** A query of at most one row, used as a value or as a row. */
  record Subquery(QueryNode query, int at) implements ExprNode {}

  /** {@code (a, b)}, or the empty grouping set {@code ()}. */
  record Row(List<ExprNode> fields, int at) implements ExprNode {}

  /** CASE, which is the simple form if it has an operand. */
  record Choice(
      @Nullable ExprNode operand,
      List<ExprNode> conditions,
      List<ExprNode> results,
      ExprNode otherwise,
      int at)
      implements ExprNode {}

  /** CAST, {@code ::}, a typed literal, or TRY_CAST if lenient. */
  record Conversion(ExprNode operand, SqlType type, boolean lenient, int at) implements ExprNode {}

  /** A cast to NUMERIC or DECIMAL without a precision, whose type depends on the operand. */
  record NumericCast(ExprNode operand, boolean lenient, int at) implements ExprNode {}

  /**
   * A call, named in lower case. LIKE, {@code ||}, EXTRACT and their like are calls too, and so are
   * {@code rollup}, {@code cube} and {@code grouping sets}.
   */
  record FunctionCall(String name, List<ExprNode> arguments, Modifiers modifiers, int at)
      implements ExprNode {
    public FunctionCall(String name, List<ExprNode> arguments, int at) {
      this(name, arguments, Modifiers.NONE, at);
    }
  }

  /**
   * What only the call of an aggregate or window function may have.
   *
   * @param withinGroup whether the order was written as {@code WITHIN GROUP (ORDER BY ...)}
   */
  record Modifiers(
      boolean distinct,
      List<OrderItem> order,
      @Nullable ExprNode filter,
      @Nullable WindowNode window,
      boolean withinGroup,
      boolean ignoresNulls) {
    public static final Modifiers NONE = new Modifiers(false, List.of(), null, null, false, false);
  }
}
