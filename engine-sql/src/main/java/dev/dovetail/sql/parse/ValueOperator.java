package dev.dovetail.sql.parse;

import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.sql.parse.ast.ExprNode;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An operator that binds more tightly than the predicates do, with PostgreSQL's precedence.
 * JSqlParser lacks some and ranks others differently, so {@link ExpressionTranslator} takes from it
 * only their order in the text.
 *
 * @param call builds the operation from its operands
 */
record ValueOperator(int precedence, Function<List<ExprNode>, ExprNode> call) {
  /** The precedence of every operator that is not arithmetic, such as {@code ||}. */
  static final int LOOSEST = 0;

  private static final int SUM = 1;
  private static final int PRODUCT = 2;
  private static final int POWER = 3;

  /** {@code ~} before an operand. */
  static final ValueOperator COMPLEMENT = function(LOOSEST, "~");

  /** The operator that this symbol is between two operands; null if there is none. */
  static @Nullable ValueOperator infix(String symbol) {
    return switch (symbol) {
      case "^", "**" -> function(POWER, "power");
      case "*" -> arithmetic(PRODUCT, Arithmetic.Operator.MULTIPLY);
      case "/" -> arithmetic(PRODUCT, Arithmetic.Operator.DIVIDE);
      case "%" -> arithmetic(PRODUCT, Arithmetic.Operator.MODULO);
      case "//" -> function(PRODUCT, symbol);
      case "+" -> arithmetic(SUM, Arithmetic.Operator.ADD);
      case "-" -> arithmetic(SUM, Arithmetic.Operator.SUBTRACT);
      case "||", "&", "|", "#", "<<", ">>" -> function(LOOSEST, symbol);
      case "->" -> function(LOOSEST, "json_extract");
      case "->>" -> function(LOOSEST, "json_extract_string");
      case "~" -> function(LOOSEST, "regexp_matches");
      case "~*" -> new ValueOperator(LOOSEST, ValueOperator::matchIgnoringCase);
      case "~~" -> function(LOOSEST, "like");
      case "~~*" -> function(LOOSEST, "ilike");
      case "!~", "!~*", "!~~", "!~~*" ->
          Objects.requireNonNull(infix(symbol.substring(1))).negated();
      default -> null;
    };
  }

  private ValueOperator negated() {
    return new ValueOperator(
        precedence, call.andThen(test -> new ExprNode.Negation(test, test.at())));
  }

  private static ValueOperator function(int precedence, String name) {
    return new ValueOperator(
        precedence,
        operands -> new ExprNode.FunctionCall(name, operands, operands.getFirst().at()));
  }

  private static ValueOperator arithmetic(int precedence, Arithmetic.Operator operator) {
    return new ValueOperator(
        precedence,
        operands ->
            new ExprNode.Calculation(
                operator, operands.getFirst(), operands.getLast(), operands.getFirst().at()));
  }

  private static ExprNode matchIgnoringCase(List<ExprNode> operands) {
    int at = operands.getFirst().at();
    ExprNode flags = new ExprNode.Constant(Literal.text("i"), at);
    return new ExprNode.FunctionCall(
        "regexp_matches", List.of(operands.getFirst(), operands.getLast(), flags), at);
  }
}
