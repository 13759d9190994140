package dev.dovetail.sql.unparse;

import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Call;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.unparse.Fragment.Precedence;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Set;

/**
 * Writes the steps by which the binder keeps numbers exact, whose names start with a dollar sign.
 *
 * <p>Dovetail rounds the true value of a quotient, but other engines round its double, so that
 * {@code round(41 / 40.0, 2)} is 1.02 there. The cure is to divide whole numbers and to round to a
 * whole number: {@code round(4100 / 40.0) / 100}. Doubles hold whole numbers and their halves
 * exactly, so a tie stays a tie.
 */
final class ExactNumbers {
  private static final Set<String> ROUNDINGS =
      Set.of("$round", "$trunc", "$floor", "$ceil", "$ceiling");

  /** Enough places to keep a value, and few enough to drop the errors of arithmetic on doubles. */
  private static final SqlType WITHOUT_ERRORS = SqlType.decimal(38, 10);

  private final Dialect dialect;
  private final ExprWriter exprs;

  ExactNumbers(Dialect dialect, ExprWriter exprs) {
    this.dialect = dialect;
    this.exprs = exprs;
  }

  static boolean isRoundingFunction(String name) {
    return ROUNDINGS.contains("$" + name);
  }

  /** Whether this rounds a fraction, and falls back on doubles where the fraction is unknown. */
  static boolean isRounding(Coalesce coalesce) {
    return coalesce.children().size() == 2
        && coalesce.children().getFirst() instanceof Call call
        && ROUNDINGS.contains(call.function().name())
        && call.children().size() == 3;
  }

  /** A fraction of the very columns that the doubles come from is known, so they are left out. */
  Fragment rounding(Coalesce coalesce) {
    Expr exact = coalesce.children().getFirst();
    Expr inDoubles = coalesce.children().getLast();
    boolean isKnown =
        inDoubles.columns().equals(exact.columns())
            && !exact.contains(part -> part instanceof Literal literal && literal.isNull());
    return isKnown
        ? exprs.write(exact)
        : Fragment.call("coalesce", exprs.write(exact), exprs.write(inDoubles));
  }

  Fragment step(Call call) {
    String name = call.function().name();
    Expr first = call.children().getFirst();
    Expr last = call.children().getLast();
    if (ROUNDINGS.contains(name)) {
      return call.children().size() == 3 ? roundFraction(call) : roundDouble(call);
    }
    return switch (name) {
      case "$try_add" ->
          exprs.write(new Arithmetic(Arithmetic.Operator.ADD, first, last, call.type()));
      case "$try_multiply" ->
          exprs.write(new Arithmetic(Arithmetic.Operator.MULTIPLY, first, last, call.type()));
      case "$rescale" -> exprs.write(first);
      case "$numeric" ->
          exprs.write(
              first.type().equals(SqlType.DOUBLE)
                  ? first
                  : Cast.to(Cast.to(first, SqlType.VARCHAR), SqlType.DOUBLE));
      case "$digits" ->
          exprs.write(
              Cast.to(
                  new Cast(first, SqlType.decimal(29, WITHOUT_ERRORS.scale()), true), call.type()));
      case "$parse_numeric", "$try_parse_numeric" ->
          exprs.write(new Cast(first, call.type(), name.startsWith("$try")));
      default -> throw dialect.refusal("the function " + name.substring(1));
    };
  }

  private Fragment roundFraction(Call call) {
    if (!(call.children().getLast() instanceof Literal(_, Long wanted))
        || Math.abs(wanted) > SqlType.LONG_PRECISION) {
      throw dialect.refusal("rounding a quotient to a varying or very large number of places");
    }
    int places = wanted.intValue();
    Expr dividend = call.children().getFirst();
    Expr divisor = call.children().get(1);
    int shift = Math.max(dividend.type().scale() - places, divisor.type().scale());
    Fragment quotient =
        dialect.wholeQuotient(shifted(dividend, shift + places), shifted(divisor, shift), exprs);
    return inType(unshifted(dialect.toWhole(nameOf(call), quotient), places), call.type());
  }

  private Fragment roundDouble(Call call) {
    if (!(call.children().getLast() instanceof Literal(_, Long places))
        || Math.abs(places) > WITHOUT_ERRORS.scale()) {
      throw dialect.refusal("rounding a quotient to a varying or very large number of places");
    }
    Expr digits = new Cast(call.children().getFirst(), WITHOUT_ERRORS, false);
    Expr shifted =
        places < 0
            ? new Arithmetic(
                Arithmetic.Operator.MULTIPLY, digits, power(places.intValue()), digits.type())
            : shifted(digits, places.intValue());
    Fragment whole = dialect.toWhole(nameOf(call), exprs.write(shifted));
    return unshifted(exprs.cast(whole, SqlType.DOUBLE), places.intValue());
  }

  /**
   * The number times a power of ten. The factor's decimal point keeps integers from overflowing.
   */
  static Expr shifted(Expr number, int digits) {
    if (digits == 0) {
      return number;
    }
    if (number instanceof Literal(_, Number value)) {
      return decimal(new BigDecimal(value.toString()).movePointRight(digits));
    }
    // DuckDB holds the product of two short decimals in 18 digits, of which ten are left for
    // wholes.
    boolean isCramped = number.type().scale() + digits > 7;
    SqlType wide = SqlType.decimal(SqlType.MAX_PRECISION, number.type().scale());
    return new Arithmetic(
        Arithmetic.Operator.MULTIPLY,
        isCramped ? Cast.to(number, wide) : number,
        power(digits),
        SqlType.decimal(
            SqlType.MAX_PRECISION, Math.min(SqlType.MAX_PRECISION, number.type().scale() + 1)));
  }

  private static Literal power(int digits) {
    return decimal(BigDecimal.ONE.movePointRight(digits));
  }

  private static Literal decimal(BigDecimal value) {
    int scale = Math.max(1, value.stripTrailingZeros().scale());
    return new Literal(
        SqlType.decimal(SqlType.MAX_PRECISION, scale),
        value.setScale(scale, RoundingMode.UNNECESSARY));
  }

  private static Fragment unshifted(Fragment whole, int places) {
    Fragment factor = Fragment.atom(BigInteger.TEN.pow(Math.abs(places)).toString());
    return places == 0 ? whole : whole.infix(places > 0 ? "/" : "*", Precedence.PRODUCT, factor);
  }

  private Fragment inType(Fragment rounded, SqlType type) {
    return type.equals(SqlType.DOUBLE) ? rounded : exprs.cast(rounded, type);
  }

  private static String nameOf(Call rounding) {
    return rounding.function().name().substring(1);
  }
}
