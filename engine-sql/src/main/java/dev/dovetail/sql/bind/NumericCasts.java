package dev.dovetail.sql.bind;

import dev.dovetail.core.expr.Call;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.FunctionResolver;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.Numbers;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Casts to NUMERIC without a precision, which must lose no digit although no one DECIMAL type holds
 * every number. Exact numbers and constants get DECIMAL(18,3), widened as far as they need. Text
 * gets 18 places, and more are an error. A floating-point number stays a DOUBLE, which from then on
 * rounds like a quotient of exact numbers.
 */
final class NumericCasts {
  private static final SqlType NARROWEST = SqlType.decimal(18, 3);

  private static final int MOST_PLACES_OF_PRODUCT = 24;

  private NumericCasts() {}

  static Expr bind(Expr operand, boolean lenient, Typing typing) {
    Typing.checkCast(operand.type(), NARROWEST);
    Literal constant = exactConstant(operand);
    if (constant == null && operand.type().isFloating()) {
      return typing.call("$numeric", List.of(operand));
    }
    if (constant == null && operand.type().isText()) {
      return typing.call(lenient ? "$try_parse_numeric" : "$parse_numeric", List.of(operand));
    }
    Expr exact = constant != null ? constant : operand;
    int wholeDigits = exact.type().precision() - exact.type().scale();
    int scale =
        Math.max(
            exact.type().scale(), Math.min(NARROWEST.scale(), SqlType.MAX_PRECISION - wholeDigits));
    int precision = Math.max(wholeDigits, NARROWEST.precision() - NARROWEST.scale()) + scale;
    return typing.cast(exact, SqlType.decimal(Math.min(precision, SqlType.MAX_PRECISION), scale));
  }

  static boolean isCastOfFloating(Expr expr) {
    return isCall(expr, "$numeric");
  }

  static Fraction digitsOf(Expr castOfFloating, FunctionResolver functions) {
    return new Fraction(functions.resolve("$digits", List.of(castOfFloating)), Fraction.ONE, true);
  }

  static boolean isDigitsOfDouble(Fraction fraction) {
    return isCall(fraction.numerator(), "$digits") && fraction.denominator().equals(Fraction.ONE);
  }

  /**
   * {@code round(x::numeric, 2)} is a DECIMAL of two places. Any other call is returned as it is.
   */
  static Expr withDecimalResult(Expr call) {
    if (!ExactQuotients.roundsDouble(call) || !isCastOfFloating(call.children().getFirst())) {
      return call;
    }
    Expr places = call.children().size() == 1 ? Literal.bigint(0) : call.children().getLast();
    return places instanceof Literal(_, Long scale) && scale <= SqlType.LONG_PRECISION
        ? Cast.to(call, SqlType.decimal(SqlType.MAX_PRECISION, (int) Math.max(0, scale)))
        : call;
  }

  /**
   * Whether the 18 places of a number that came from text leave too few whole digits for an exact
   * product. The type tells, so it also holds for a column of a view, or of a table made from one.
   */
  static boolean productLacksRoom(Expr left, Expr right) {
    return left.type().isExact()
        && right.type().isExact()
        && left.type().scale() + right.type().scale() > MOST_PLACES_OF_PRODUCT
        && Stream.of(left, right)
            .anyMatch(value -> value.contains(part -> part.type().equals(SqlType.NUMERIC_OF_TEXT)));
  }

  /** A text or floating-point constant as a DECIMAL, if it is a number of at most 38 digits. */
  private static @Nullable Literal exactConstant(Expr operand) {
    String text =
        switch (operand) {
          case Literal(_, String quoted) -> quoted.strip();
          case Literal(SqlType type, Double number) when type.equals(SqlType.DOUBLE) ->
              number.toString();
          default -> "";
        };
    if (Numbers.parse(text) == null) {
      return null;
    }
    BigDecimal value = new BigDecimal(text);
    boolean fits =
        Math.abs(value.scale()) <= SqlType.MAX_PRECISION
            && value.precision() - Math.min(0, value.scale()) <= SqlType.MAX_PRECISION;
    if (!fits) {
      return null;
    }
    return value.scale() > 0 && operand.type().isText()
        ? Numbers.parse(value.toPlainString())
        : FractionArithmetic.constant(value);
  }

  private static boolean isCall(Expr expr, String name) {
    return expr instanceof Call call && call.function().name().equals(name);
  }
}
