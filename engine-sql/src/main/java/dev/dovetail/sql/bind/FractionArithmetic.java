package dev.dovetail.sql.bind;

import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Call;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Coercion;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.FunctionResolver;
import dev.dovetail.core.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/**
 * School arithmetic on {@link Fraction}s, as expressions. A step that could need over 38 digits
 * gives NULL where it does, so a query never fails for trying to be exact.
 */
final class FractionArithmetic {
  private static final Literal MINUS_ONE = constant(BigDecimal.ONE.negate());

  private final FunctionResolver functions;

  FractionArithmetic(FunctionResolver functions) {
    this.functions = functions;
  }

  Fraction apply(Arithmetic.Operator operator, Fraction left, Fraction right) {
    boolean isQuotient = left.isQuotient() || right.isQuotient();
    Expr a = left.numerator();
    Expr b = left.denominator();
    Expr c = right.numerator();
    Expr d = right.denominator();
    return switch (operator) {
      case MULTIPLY -> new Fraction(times(a, c), times(b, d), isQuotient);
      case DIVIDE -> new Fraction(times(a, nonZero(d)), times(b, c), isQuotient);
      case SUBTRACT -> apply(Arithmetic.Operator.ADD, left, negate(right));
      case ADD, MODULO -> {
        List<Expr> terms =
            inOneType(b.equals(d) ? List.of(a, c) : List.of(times(a, d), times(c, b)));
        Expr numerator =
            operator == Arithmetic.Operator.ADD
                ? plus(terms.getFirst(), terms.getLast())
                : new Arithmetic(
                    operator, terms.getFirst(), terms.getLast(), terms.getFirst().type());
        yield new Fraction(numerator, b.equals(d) ? b : times(b, d), isQuotient);
      }
    };
  }

  Fraction negate(Fraction value) {
    return new Fraction(
        times(value.numerator(), MINUS_ONE), value.denominator(), value.isQuotient());
  }

  Fraction abs(Fraction value) {
    return new Fraction(
        abs(value.numerator()),
        value.hasFixedDenominator() ? value.denominator() : abs(value.denominator()),
        value.isQuotient());
  }

  /**
   * The same values, with numerators of one type and denominators of one type, as the branches of a
   * CASE or UNION need. Constant denominators become equal, so that the result can still be summed.
   */
  List<Fraction> align(List<Fraction> values) {
    List<Expr> numerators = new ArrayList<>(values.stream().map(Fraction::numerator).toList());
    List<Expr> denominators = new ArrayList<>(values.stream().map(Fraction::denominator).toList());
    List<Expr> distinct = denominators.stream().distinct().toList();
    if (distinct.size() <= 4 && values.stream().allMatch(Fraction::hasFixedDenominator)) {
      for (int i = 0; i < values.size(); i++) {
        for (Expr factor : distinct) {
          if (!factor.equals(denominators.get(i))) {
            numerators.set(i, times(numerators.get(i), factor));
          }
        }
      }
      Collections.fill(denominators, distinct.stream().reduce(Fraction.ONE, this::times));
    }
    Iterator<Expr> aligned = inOneType(denominators).iterator();
    boolean isQuotient = values.stream().anyMatch(Fraction::isQuotient);
    return inOneType(numerators).stream()
        .map(numerator -> new Fraction(numerator, aligned.next(), isQuotient))
        .toList();
  }

  Expr times(Expr left, Expr right) {
    if (left.equals(Fraction.ONE) || right.equals(Fraction.ONE)) {
      return left.equals(Fraction.ONE) ? right : left;
    }
    int scale = left.type().scale() + right.type().scale();
    if (scale > SqlType.MAX_PRECISION || isUnknown(left) || isUnknown(right)) {
      return Fraction.UNKNOWN.numerator();
    }
    int precision = left.type().precision() + right.type().precision();
    if (precision >= SqlType.MAX_PRECISION) {
      return tryCall("$try_multiply", left, right, scale);
    }
    return left instanceof Literal(_, Number a) && right instanceof Literal(_, Number b)
        ? constant(new BigDecimal(a.toString()).multiply(new BigDecimal(b.toString())))
        : new Arithmetic(
            Arithmetic.Operator.MULTIPLY, left, right, SqlType.decimal(precision, scale));
  }

  /** The number in its narrowest DECIMAL type. It must have at most 38 digits. */
  static Literal constant(BigDecimal value) {
    BigDecimal plain =
        value.setScale(Math.max(0, value.stripTrailingZeros().scale()), RoundingMode.UNNECESSARY);
    return new Literal(
        SqlType.decimal(Math.max(plain.precision(), plain.scale()), plain.scale()), plain);
  }

  /** The operands have one type. */
  private Expr plus(Expr left, Expr right) {
    SqlType type = left.type();
    if (isUnknown(left) || isUnknown(right)) {
      return Fraction.UNKNOWN.numerator();
    }
    return type.precision() == SqlType.MAX_PRECISION
        ? tryCall("$try_add", left, right, type.scale())
        : new Arithmetic(
            Arithmetic.Operator.ADD,
            left,
            right,
            SqlType.decimal(type.precision() + 1, type.scale()));
  }

  /** The least integer has no absolute value in its own type. */
  private Expr abs(Expr value) {
    SqlType type = SqlType.decimal(value.type().precision(), value.type().scale());
    return functions.resolve("abs", List.of(Cast.to(value, type)));
  }

  /** In {@code 1 / (2.0 / 0)} the zero moves to the numerator, where it would raise no error. */
  private static Expr nonZero(Expr value) {
    if (value instanceof Literal(_, Number number) && number.doubleValue() != 0) {
      return value;
    }
    SqlType type = SqlType.decimal(SqlType.MAX_PRECISION, value.type().scale());
    Literal zero = new Literal(type, BigDecimal.valueOf(0, type.scale()));
    return new Case(
        List.of(new Case.When(Comparison.equal(value, zero), Literal.nullOf(type))),
        Cast.to(value, type));
  }

  private List<Expr> inOneType(List<Expr> values) {
    SqlType common = values.getFirst().type();
    for (Expr value : values) {
      common = Objects.requireNonNull(Coercion.commonType(common, value.type()));
    }
    SqlType type = common;
    return values.stream().map(value -> widen(value, type)).toList();
  }

  private Expr widen(Expr value, SqlType type) {
    Literal factor = Coercion.rescalingFactor(value.type(), type);
    if (factor != null && !isUnknown(value)) {
      return tryCall("$try_multiply", value, factor, type.scale());
    }
    return value instanceof Literal(_, BigDecimal number)
        ? new Literal(type, number.setScale(type.scale(), RoundingMode.UNNECESSARY))
        : Cast.to(value, type);
  }

  private Expr tryCall(String name, Expr left, Expr right, int scale) {
    return ((Call) functions.resolve(name, List.of(left, right)))
        .withType(SqlType.decimal(SqlType.MAX_PRECISION, scale));
  }

  private static boolean isUnknown(Expr value) {
    return value instanceof Literal literal && literal.isNull();
  }
}
