package dev.dovetail.sql.bind;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Call;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Coercion;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.ConstantEvaluator;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.FunctionResolver;
import dev.dovetail.core.type.DateParser;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.sql.parse.Numbers;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds typed operations, with the casts that {@link Coercion} asks for. A quoted constant takes
 * the type of what it meets, as in PostgreSQL, so {@code day < '2000-01-01'} compares dates.
 */
final class Typing {
  private static final int DOUBLE_DIGITS = 15;

  private final FunctionResolver functions;
  private final ConstantEvaluator evaluator;
  private final boolean integerDivision;

  /** Looked at for each value, since a long list is typed after all of it has been bound. */
  private final Cancellation cancellation;

  Typing(
      FunctionResolver functions,
      ConstantEvaluator evaluator,
      Cancellation cancellation,
      boolean integerDivision) {
    this.integerDivision = integerDivision;
    this.functions = functions;
    this.evaluator = evaluator;
    this.cancellation = cancellation;
  }

  static boolean isQuoted(Expr expr) {
    return expr instanceof Literal literal && literal.value() instanceof String;
  }

  static boolean isConstant(Expr expr) {
    return !expr.contains(Column.class::isInstance) && !expr.isVolatile();
  }

  static SqlException mismatch(String message) {
    return new SqlException(ErrorCode.TYPE_MISMATCH, message);
  }

  Map<String, AggregateFunction> aggregates() {
    return functions.aggregates();
  }

  FunctionResolver functions() {
    return functions;
  }

  Expr call(String name, List<Expr> arguments) {
    return functions.resolve(name, arguments);
  }

  /** The value of an expression that {@code what} requires to be constant. */
  Literal constant(Expr expr, String what) {
    if (!isConstant(expr)) {
      throw new SqlException(ErrorCode.INVALID_ARGUMENT, what + " must be a constant");
    }
    return expr instanceof Literal literal ? literal : evaluate(expr);
  }

  private Literal evaluate(Expr constant) {
    return evaluator.evaluate(new ExactQuotients(functions, Map.of()).rewrite(constant));
  }

  /** The expression's value if it is constant and does not fail; otherwise the expression. */
  Expr tryFold(Expr expr) {
    if (expr instanceof Literal || !isConstant(expr)) {
      return expr;
    }
    try {
      return evaluate(expr);
    } catch (SqlException e) {
      // It fails again if a row ever reaches it.
      return expr;
    }
  }

  /** A cast that the query did not spell out, and that {@link Coercion} allows. */
  Expr cast(Expr expr, SqlType type) {
    cancellation.check();
    if (!(expr instanceof Literal literal) || literal.isNull() || expr.type().equals(type)) {
      return Cast.to(expr, type);
    }
    // A double would lose digits that the fraction of a quotient beside it can still use.
    if (type.equals(SqlType.DOUBLE)
        && literal.type().isExact()
        && new BigDecimal(String.valueOf(literal.value())).precision() > DOUBLE_DIGITS) {
      return Cast.to(literal, type);
    }
    return isQuoted(literal)
        ? convert(literal, type)
        : Objects.requireNonNullElseGet(
            widen(literal, type), () -> tryFold(Cast.to(literal, type)));
  }

  /** A cast that the query asks for. A constant that does not convert is an error at once. */
  Expr convert(Expr expr, SqlType type) {
    checkCast(expr.type(), type);
    if (!(expr instanceof Literal literal) || literal.isNull() || expr.type().equals(type)) {
      return Cast.to(expr, type);
    }
    return Objects.requireNonNullElseGet(
        widen(literal, type), () -> evaluator.evaluate(Cast.to(literal, type)));
  }

  /** The value as a column stores it. */
  Expr toColumn(Expr value, TableSchema.Field field) {
    Expr converted = convert(value, field.type());
    return field.roundsSeconds()
        ? call("round_seconds", List.of(converted, Literal.integer(field.secondDigits())))
        : converted;
  }

  static void checkCast(SqlType from, SqlType to) {
    if (!Coercion.canCast(from, to)) {
      throw mismatch("cannot cast " + from + " to " + to);
    }
  }

  /** The expression as a condition of the named clause. */
  Expr condition(Expr expr, String clause) {
    if (!expr.type().equals(SqlType.BOOLEAN) && !isUntyped(expr)) {
      throw mismatch(clause + " needs a BOOLEAN, not " + expr.type());
    }
    return cast(expr, SqlType.BOOLEAN);
  }

  /** The expression as a BIGINT, for the named purpose. */
  Expr wholeNumber(Expr expr, String what) {
    if (!(expr.type().isExact() && expr.type().scale() == 0) && !isUntyped(expr)) {
      throw mismatch(what + " must be a whole number, not " + expr.type());
    }
    return cast(expr, SqlType.BIGINT);
  }

  Expr compare(Comparison.Operator operator, Expr leftOperand, Expr rightOperand) {
    Expr left = adapt(leftOperand, rightOperand.type());
    Expr right = adapt(rightOperand, left.type());
    Coercion.ComparisonTypes types = comparisonTypes(left.type(), right.type());
    return new Comparison(
        operator, castToCompare(left, types.left()), castToCompare(right, types.right()));
  }

  /**
   * Like {@link #cast}, but a number too large for the type still compares, as larger than all of
   * it.
   */
  Expr castToCompare(Expr expr, SqlType type) {
    Literal factor = Coercion.rescalingFactor(expr.type(), type);
    return factor == null
        ? cast(expr, type)
        : tryFold(((Call) call("$rescale", List.of(expr, factor))).withType(type));
  }

  static Coercion.ComparisonTypes comparisonTypes(SqlType left, SqlType right) {
    if (left.equals(SqlType.NULL) && right.equals(SqlType.NULL)) {
      return new Coercion.ComparisonTypes(SqlType.INTEGER, SqlType.INTEGER);
    }
    Coercion.ComparisonTypes types = Coercion.comparison(left, right);
    if (types == null) {
      throw mismatch("cannot compare " + left + " with " + right + "; cast one of them");
    }
    return types;
  }

  /** Arithmetic as a query writes it, where {@code integer_division} says what {@code /} means. */
  Expr calculation(Arithmetic.Operator operator, Expr left, Expr right) {
    Expr result = arithmetic(operator, left, right);
    if (integerDivision || operator != Arithmetic.Operator.DIVIDE || !result.type().isInteger()) {
      return result;
    }
    Expr dividend = result.children().getFirst();
    return arithmetic(
        operator,
        cast(dividend, SqlType.decimal(dividend.type().precision(), 0)),
        result.children().getLast());
  }

  Expr arithmetic(Arithmetic.Operator operator, Expr leftOperand, Expr rightOperand) {
    if (isTemporal(leftOperand.type()) || isTemporal(rightOperand.type())) {
      return call(
          operator.symbol(),
          List.of(
              adaptToTime(leftOperand, operator, rightOperand.type()),
              adaptToTime(rightOperand, operator, leftOperand.type())));
    }
    Expr left = narrow(adapt(leftOperand, rightOperand.type()), rightOperand.type());
    Expr right = narrow(adapt(rightOperand, left.type()), left.type());
    if (operator == Arithmetic.Operator.MULTIPLY && NumericCasts.productLacksRoom(left, right)) {
      left = NumericCasts.bind(cast(left, SqlType.DOUBLE), false, this);
    }
    Coercion.ArithmeticTypes types = Coercion.arithmetic(operator, left.type(), right.type());
    return new Arithmetic(
        operator, cast(left, types.left()), cast(right, types.right()), types.result());
  }

  Expr signed(boolean negative, Expr signless) {
    Expr operand =
        signless.type().equals(SqlType.NULL)
            ? Cast.to(signless, SqlType.INTEGER)
            : adapt(signless, SqlType.INTEGER);
    if (!operand.type().isNumeric() && !operand.type().equals(SqlType.INTERVAL)) {
      throw mismatch("there is no operator " + (negative ? "- " : "+ ") + operand.type());
    }
    return negative ? call("-", List.of(operand)) : operand;
  }

  /** The values in one type, as the branches of the named construct must be. */
  List<Expr> unify(List<Expr> values, String construct) {
    SqlType known = SqlType.NULL;
    for (Expr value : values) {
      known = isQuoted(value) ? known : commonType(known, value.type(), construct);
    }
    List<Expr> adapted = new ArrayList<>();
    SqlType type = SqlType.NULL;
    for (Expr value : values) {
      adapted.add(narrow(adapt(value, known), known));
      type = commonType(type, adapted.getLast().type(), construct);
    }
    SqlType result = type;
    adapted.replaceAll(value -> cast(value, result));
    return adapted;
  }

  /**
   * GREATEST or LEAST. Only the value chosen must fit the result's type: in {@code least(x, 0.5)},
   * x may have 38 whole digits.
   */
  Expr extreme(String name, List<Expr> values) {
    Expr plain = call(name, values);
    SqlType type = plain.type();
    if (values.stream().allMatch(value -> Coercion.rescalingFactor(value.type(), type) == null)) {
      return plain;
    }
    Expr chosen = call(name, values.stream().map(value -> castToCompare(value, type)).toList());
    // The multiplication checks the range.
    return new Arithmetic(Arithmetic.Operator.MULTIPLY, chosen, Fraction.ONE, type);
  }

  /** A quoted constant as a value to go with the other type; any other expression as it is. */
  Expr adapt(Expr expr, SqlType other) {
    cancellation.check();
    if (!(expr instanceof Literal(SqlType _, String text))
        || other.isText()
        || other.equals(SqlType.NULL)) {
      return expr;
    }
    // '1.005' keeps its digits beside a DECIMAL(9,2): rounding it would make it equal to 1.01.
    Literal number = other.isExact() ? Numbers.parse(text.strip()) : null;
    return number != null ? number : convert(expr, other);
  }

  /** Beside a time, quoted text is a time or an interval, whichever it reads as. */
  private Expr adaptToTime(Expr expr, Arithmetic.Operator operator, SqlType other) {
    if (!isQuoted(expr)) {
      return expr;
    }
    if (operator != Arithmetic.Operator.ADD && operator != Arithmetic.Operator.SUBTRACT) {
      return convert(expr, SqlType.DOUBLE);
    }
    if (other.equals(SqlType.TIME) && operator == Arithmetic.Operator.ADD) {
      return convert(expr, SqlType.INTERVAL);
    }
    Expr time = tryFold(Cast.to(expr, other.equals(SqlType.INTERVAL) ? SqlType.TIMESTAMP : other));
    if (time instanceof Literal) {
      return time;
    }
    Literal days =
        other.equals(SqlType.DATE) ? Numbers.parse(String.valueOf(((Literal) expr).value())) : null;
    return days != null ? days : convert(expr, SqlType.INTERVAL);
  }

  /** Beside a decimal, 100 has three digits rather than INTEGER's ten, so results stay narrow. */
  private static Expr narrow(Expr expr, SqlType other) {
    if (other.kind() == SqlType.Kind.DECIMAL && expr instanceof Literal(SqlType _, Long whole)) {
      BigDecimal value = BigDecimal.valueOf(whole);
      return new Literal(SqlType.decimal(value.precision(), 0), value);
    }
    return expr;
  }

  /**
   * Converts a constant that the type holds exactly, without starting the evaluator for each cell
   * of a long INSERT. Null for every other conversion.
   */
  private static @Nullable Literal widen(Literal literal, SqlType type) {
    return switch (literal.value()) {
      case Long whole when type.isInteger() -> {
        boolean fits =
            type.equals(SqlType.BIGINT)
                || whole == (type.equals(SqlType.INTEGER) ? whole.intValue() : whole.shortValue());
        yield fits ? new Literal(type, whole) : null;
      }
      case Long whole when type.equals(SqlType.DOUBLE) && whole == whole.intValue() ->
          new Literal(type, whole.doubleValue());
      case Long whole -> widen(BigDecimal.valueOf(whole), type);
      case BigDecimal decimal -> widen(decimal, type);
      case String text when type.equals(SqlType.DATE) && text.length() == "2000-01-01".length() ->
          isoDate(text);
      case null, default -> null;
    };
  }

  private static @Nullable Literal widen(BigDecimal value, SqlType type) {
    if (type.kind() != SqlType.Kind.DECIMAL || value.scale() > type.scale()) {
      return null;
    }
    BigDecimal scaled = value.setScale(type.scale(), RoundingMode.UNNECESSARY);
    return scaled.precision() <= type.precision() ? new Literal(type, scaled) : null;
  }

  private static @Nullable Literal isoDate(String text) {
    LocalDate date = DateParser.parseDate(text);
    return date == null ? null : new Literal(SqlType.DATE, date);
  }

  private static SqlType commonType(SqlType left, SqlType right, String construct) {
    SqlType common = Coercion.choiceType(left, right);
    if (common == null) {
      throw mismatch(construct + " cannot mix " + left + " with " + right + "; cast one of them");
    }
    return common;
  }

  static boolean isUntyped(Expr expr) {
    return isQuoted(expr) || expr.type().equals(SqlType.NULL);
  }

  private static boolean isTemporal(SqlType type) {
    return type.equals(SqlType.DATE)
        || type.equals(SqlType.TIME)
        || type.equals(SqlType.TIMESTAMP)
        || type.equals(SqlType.INTERVAL);
  }
}
