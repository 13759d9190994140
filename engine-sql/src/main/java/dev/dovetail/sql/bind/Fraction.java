package dev.dovetail.sql.bind;

import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import java.math.BigDecimal;

/**
 * The true value of a DOUBLE expression, as two exact expressions. Where either is NULL, the DOUBLE
 * is NULL too, or its true value is not known because it needs over 38 digits.
 *
 * @param isQuotient whether a quotient or an average went into it. If none did, as in {@code
 *     2.5e0}, the value rounds as any double does
 */
record Fraction(Expr numerator, Expr denominator, boolean isQuotient) {
  static final Literal ONE = new Literal(SqlType.decimal(1, 0), BigDecimal.ONE);

  /** A quotient that is known only by its double, such as a sum with varying denominators. */
  static final Fraction UNKNOWN =
      new Fraction(Literal.nullOf(SqlType.decimal(SqlType.MAX_PRECISION, 0)), ONE, true);

  static Fraction whole(Expr exact) {
    return new Fraction(exact, ONE, false);
  }

  boolean isUnknown() {
    return numerator instanceof Literal literal && literal.isNull() && mayBeUnknown();
  }

  /** Whatever can overflow into NULL has a type of 38 digits, and passes that on. */
  boolean mayBeUnknown() {
    return Math.max(numerator.type().precision(), denominator.type().precision())
        == SqlType.MAX_PRECISION;
  }

  /** Whether the denominator is a positive constant, so that numerators add and compare alone. */
  boolean hasFixedDenominator() {
    return denominator instanceof Literal(_, Number value) && value.doubleValue() > 0;
  }
}
