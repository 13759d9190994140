package dev.dovetail.sql.unparse;

import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.ValueText;
import java.math.BigDecimal;

/** Writes constants. */
final class Literals {
  private Literals() {}

  /** Whether the constant's plain text already has its type, or a narrower DECIMAL of its scale. */
  static boolean showsItsType(Literal literal) {
    return switch (literal.value()) {
      case null -> literal.type().equals(SqlType.NULL);
      case Long number ->
          literal
              .type()
              .equals(
                  number > Integer.MIN_VALUE && number <= Integer.MAX_VALUE
                      ? SqlType.INTEGER
                      : SqlType.BIGINT);
      case BigDecimal number -> number.scale() > 0;
      default -> true;
    };
  }

  static Fragment write(Literal literal, Dialect dialect) {
    return switch (literal.value()) {
      case null -> Fragment.atom("NULL");
      case Boolean truth -> Fragment.atom(truth ? "TRUE" : "FALSE");
      case Long number -> number(number.toString());
      // The binder's stand-in for a constant that is too large for the scale that it is compared
      // at.
      case BigDecimal number when number.precision() > SqlType.MAX_PRECISION ->
          throw dialect.refusal("a comparison that needs over 38 digits");
      case BigDecimal number -> number(number.toPlainString());
      case Double number -> floating(number, literal.type(), dialect);
      case String text -> dialect.text(text);
      case Interval interval -> Fragment.atom(dialect.interval(interval));
      case Object time ->
          Fragment.atom(
              dialect.type(literal.type()) + " '" + ValueText.format(time, literal.type()) + "'");
    };
  }

  /** Only an exponent makes a number a DOUBLE. */
  private static Fragment floating(double value, SqlType type, Dialect dialect) {
    boolean isReal = type.equals(SqlType.REAL);
    String digits = isReal ? Float.toString((float) value) : Double.toString(value);
    if (isReal || !Double.isFinite(value) || digits.equals("-0.0")) {
      return Fragment.atom("CAST('" + digits + "' AS " + dialect.type(type) + ")");
    }
    return number(
        digits.contains("E") ? digits.replace('E', 'e') : digits.replaceFirst("\\.0$", "") + "e0");
  }

  private static Fragment number(String digits) {
    return new Fragment(
        digits, digits.startsWith("-") ? Fragment.Precedence.SIGN : Fragment.Precedence.ATOM);
  }
}
