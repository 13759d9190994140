package dev.dovetail.core.expr;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes expressions as SQL, with only the parentheses that precedence needs. */
public final class ExprPrinter {
  private static final int LISTED_VALUES = 8;

  private final Function<Column, String> columnName;

  public ExprPrinter(Function<Column, String> columnName) {
    this.columnName = columnName;
  }

  static String print(Expr expr) {
    return new ExprPrinter(Column::name).text(expr);
  }

  public String text(Expr expr) {
    return switch (expr) {
      case Column column -> columnName.apply(column);
      case Literal literal -> literal(literal);
      case Comparison c -> infix(c, c.operator().symbol());
      case Arithmetic a -> infix(a, a.operator().symbol());
      case And and -> infix(and, "AND");
      case Or or -> infix(or, "OR");
      case Not not -> "NOT " + operand(not.operand(), precedence(not));
      case Is is ->
          operand(is.operand(), precedence(is) + 1) + " IS " + is.test().name().replace('_', ' ');
      case InList in ->
          operand(in.operand(), precedence(in) + 1) + " IN (" + abridged(in.values()) + ")";
      case Cast cast when cast.type().equals(cast.operand().type()) ->
          operand(cast.operand(), precedence(cast));
      case Cast cast ->
          (cast.lenient() ? "TRY_CAST(" : "CAST(")
              + text(cast.operand())
              + " AS "
              + cast.type()
              + ")";
      case Case choice ->
          choice.branches().stream()
              .map(when -> " WHEN " + text(when.condition()) + " THEN " + text(when.result()))
              .collect(
                  Collectors.joining("", "CASE", " ELSE " + text(choice.otherwise()) + " END"));
      case Coalesce coalesce -> "coalesce(" + list(coalesce.children()) + ")";
      case Call call when isInfix(call) ->
          infix(call, call.function().name().toUpperCase(Locale.ROOT));
      case Call call -> call.function().name() + "(" + list(call.children()) + ")";
    };
  }

  public String list(List<? extends Expr> exprs) {
    return exprs.stream().map(this::text).collect(Collectors.joining(", "));
  }

  private String abridged(List<Literal> values) {
    return values.size() <= LISTED_VALUES
        ? list(values)
        : list(values.subList(0, LISTED_VALUES))
            + ", ... "
            + (values.size() - LISTED_VALUES)
            + " more";
  }

  private String infix(Expr expr, String symbol) {
    List<String> parts = new ArrayList<>();
    for (Expr child : expr.children()) {
      boolean associatesLeft = parts.isEmpty() && expr instanceof Arithmetic;
      parts.add(operand(child, precedence(expr) + (associatesLeft ? 0 : 1)));
    }
    return String.join(" " + symbol + " ", parts);
  }

  private String operand(Expr expr, int leastPrecedence) {
    return precedence(expr) < leastPrecedence ? "(" + text(expr) + ")" : text(expr);
  }

  private static boolean isInfix(Call call) {
    String name = call.function().name();
    return call.children().size() == 2
        && (name.equals("like")
            || name.equals("ilike")
            || !Character.isJavaIdentifierStart(name.charAt(0)));
  }

  private static int precedence(Expr expr) {
    return switch (expr) {
      case Or _ -> 1;
      case And _ -> 2;
      case Not _ -> 3;
      case Is _, Comparison _, InList _ -> 4;
      case Call call -> isInfix(call) ? 5 : 8;
      case Arithmetic a ->
          a.operator() == Arithmetic.Operator.ADD || a.operator() == Arithmetic.Operator.SUBTRACT
              ? 6
              : 7;
      case Column _, Literal _, Cast _, Case _, Coalesce _ -> 8;
    };
  }

  private static String literal(Literal literal) {
    return switch (literal.value()) {
      case null -> "NULL";
      case Boolean truth -> truth ? "TRUE" : "FALSE";
      case BigDecimal decimal -> decimal.toPlainString();
      case Number number -> number.toString();
      case String text -> "'" + text.replace("'", "''") + "'";
      case Object other -> literal.type() + " '" + other + "'";
    };
  }
}
