package dev.dovetail.sql.bind;

import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Call;
import dev.dovetail.core.expr.Case;
import dev.dovetail.core.expr.Cast;
import dev.dovetail.core.expr.Coalesce;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Is;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.FunctionResolver;
import dev.dovetail.core.type.SqlType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes expressions round the true value of a quotient, and not its double.
 *
 * <p>A quotient of exact numbers is a DOUBLE. That is harmless until it is rounded: {@code 1.15 / 2
 * * 100} is 57.5, but in doubles it is 57.49999999999999. So this class follows the arithmetic with
 * a {@link Fraction}, here (1.15 * 100) / 2, and rounds that instead:
 *
 * <pre>
 *   round(a / 2 * 100)  becomes  coalesce($round(a * 100, 2, 0), $round(a / 2 * 100, 0))
 * </pre>
 *
 * <p>The second operand serves the rows whose fraction is unknown, and raises the errors. {@link
 * QuotientColumns} supplies the fractions of columns.
 */
final class ExactQuotients {
  private static final Set<String> ROUNDINGS = Set.of("round", "trunc", "floor", "ceil", "ceiling");

  /** Functions that treat a decimal on a tie or a boundary otherwise than its double. */
  private static final Set<String> READERS_OF_DIGITS = Set.of("to_char", "width_bucket");

  /** A fraction repeats its operands, so one of more nodes is given up before repeats multiply. */
  private static final int LARGEST_FRACTION = 500;

  private final FunctionResolver functions;
  private final FractionArithmetic arithmetic;
  private final Map<Column, Fraction> columns;
  private final Map<Expr, Expr> rewritten = new IdentityHashMap<>();

  /** An instance serves one plan node, since the fractions in sight differ between nodes. */
  ExactQuotients(FunctionResolver functions, Map<Column, Fraction> columns) {
    this.functions = functions;
    this.arithmetic = new FractionArithmetic(functions);
    this.columns = columns;
  }

  /**
   * Marks a value that the query itself casts to DOUBLE, and so wants treated as one. The mark is a
   * cast that changes nothing, and {@link #rewrite} removes it.
   */
  static Expr markAsFloating(Expr value) {
    boolean isNull = value instanceof Literal literal && literal.isNull();
    return isDouble(value) && !isNull ? new Cast(value, SqlType.DOUBLE, false) : value;
  }

  /** The expression as it is compared with others, such as the keys of GROUP BY. */
  static Expr withoutMarks(Expr expr) {
    return isMark(expr)
        ? withoutMarks(expr.children().getFirst())
        : expr.mapChildren(ExactQuotients::withoutMarks);
  }

  static boolean isMark(Expr expr) {
    return expr instanceof Cast cast && isDouble(cast) && isDouble(cast.operand());
  }

  /** Whether this rounds a DOUBLE, which is its first child, or casts it to an exact type. */
  static boolean roundsDouble(Expr expr) {
    return expr instanceof Cast cast
        ? cast.type().isExact() && isDouble(cast.operand())
        : expr instanceof Call call && ROUNDINGS.contains(call.function().name()) && isDouble(call);
  }

  /** Whether this is a call that should get decimals in place of its DOUBLEs, if they are exact. */
  static boolean readsDigits(Expr expr) {
    return expr instanceof Call call
        && READERS_OF_DIGITS.contains(call.function().name())
        && call.children().stream().anyMatch(ExactQuotients::isDouble);
  }

  Expr rewrite(Expr expr) {
    if (expr instanceof Column || expr instanceof Literal) {
      return expr;
    }
    Expr result = rewritten.get(expr);
    if (result == null) {
      result = rewriteOnce(expr);
      rewritten.put(expr, result);
    }
    return result;
  }

  /** The true value of an exact or DOUBLE expression; null if floating-point numbers go into it. */
  @Nullable Fraction fractionOf(Expr expr) {
    return fractionOf(expr, columns);
  }

  /** The double nearest to the fraction, or else the value that was computed in doubles. */
  static Expr nearest(Fraction fraction, Expr inDoubles) {
    Expr quotient =
        new Arithmetic(
            Arithmetic.Operator.DIVIDE,
            fraction.numerator(),
            fraction.denominator(),
            SqlType.DOUBLE);
    return fraction.mayBeUnknown() ? new Coalesce(List.of(quotient, inDoubles)) : quotient;
  }

  private Expr rewriteOnce(Expr expr) {
    if (isMark(expr)) {
      return rewrite(expr.children().getFirst());
    }
    if (roundsDouble(expr)
        && fractionOf(expr.children().getFirst()) instanceof Fraction fraction
        && fraction.isQuotient()) {
      return round(expr, fraction);
    }
    if (readsDigits(expr) && takesQuotients(expr)) {
      return onDigits((Call) expr.mapChildren(this::rewrite));
    }
    // Columns are left out here, since their fractions are known only in queries that round.
    if (expr instanceof Arithmetic steps
        && isDouble(steps.left())
        && fractionOf(expr, Map.of()) instanceof Fraction fraction
        && fraction.isQuotient()
        && !fraction.isUnknown()) {
      return nearest(fraction, inDoubles(expr));
    }
    return expr.mapChildren(this::rewrite);
  }

  /** Whether an argument is a quotient, and no floating-point number goes into any. */
  private boolean takesQuotients(Expr call) {
    List<@Nullable Fraction> fractions =
        call.children().stream()
            .filter(ExactQuotients::isDouble)
            .<@Nullable Fraction>map(this::fractionOf)
            .toList();
    return fractions.stream().allMatch(Objects::nonNull)
        && fractions.stream().anyMatch(fraction -> fraction != null && fraction.isQuotient());
  }

  /** The call itself serves the rows whose doubles no decimal can hold. */
  private Expr onDigits(Call call) {
    List<Expr> decimals =
        call.children().stream()
            .map(each -> isDouble(each) ? functions.resolve("$digits", List.of(each)) : each)
            .toList();
    return new Coalesce(List.of(functions.resolve(call.function().name(), decimals), call));
  }

  private Expr inDoubles(Expr expr) {
    return expr instanceof Arithmetic ? expr.mapChildren(this::inDoubles) : rewrite(expr);
  }

  private Expr round(Expr rounding, Fraction fraction) {
    Expr value = rounding.children().getFirst();
    Expr fallback =
        functions.resolve(nameOf(rounding), List.of(inDoubles(value), placesOf(rounding)));
    if (rounding instanceof Cast) {
      fallback = rounding.withChildren(List.of(fallback));
    }
    return addsDigits(fraction)
        ? new Coalesce(List.of(roundExactly(rounding, fraction, rounding.type()), fallback))
        : fallback;
  }

  /** Whether the fraction tells more than the first 15 digits of its double do. */
  private static boolean addsDigits(Fraction fraction) {
    return !fraction.isUnknown() && !NumericCasts.isDigitsOfDouble(fraction);
  }

  private Expr roundExactly(Expr rounding, Fraction fraction, SqlType type) {
    List<Expr> arguments =
        List.of(fraction.numerator(), fraction.denominator(), placesOf(rounding));
    return ((Call) functions.resolve(nameOf(rounding), arguments)).withType(type);
  }

  private static String nameOf(Expr rounding) {
    return rounding instanceof Call call ? "$" + call.function().name() : "$round";
  }

  private Expr placesOf(Expr rounding) {
    return rounding.children().size() == 2
        ? rewrite(rounding.children().getLast())
        : Literal.bigint(rounding.type().scale());
  }

  private @Nullable Fraction fractionOf(Expr expr, Map<Column, Fraction> known) {
    Fraction fraction = derive(expr, known);
    if (fraction == null) {
      return null;
    }
    List<Expr> parts = List.of(fraction.numerator(), fraction.denominator());
    boolean repeatable =
        nodesLeft(parts, LARGEST_FRACTION) >= 0 && parts.stream().noneMatch(Expr::isVolatile);
    return repeatable
        ? fraction
        : new Fraction(Fraction.UNKNOWN.numerator(), Fraction.ONE, fraction.isQuotient());
  }

  private @Nullable Fraction derive(Expr expr, Map<Column, Fraction> known) {
    if (!isDouble(expr)) {
      return expr.type().isExact() ? Fraction.whole(rewrite(expr)) : null;
    }
    return switch (expr) {
      case Column column -> known.get(column);
      case Literal literal -> ofConstant((Double) literal.value());
      case Cast cast when cast.operand().type().isExact() -> derive(cast.operand(), known);
      case Arithmetic quotient when !isDouble(quotient.left()) ->
          new Fraction(rewrite(quotient.left()), rewrite(quotient.right()), true);
      case Arithmetic step ->
          fractionOf(step.left(), known) instanceof Fraction left
                  && fractionOf(step.right(), known) instanceof Fraction right
              ? arithmetic.apply(step.operator(), left, right)
              : null;
      case Case choice -> {
        List<Expr> results =
            new ArrayList<>(choice.branches().stream().map(Case.When::result).toList());
        results.add(choice.otherwise());
        yield choose(results, i -> choice.branches().get(i).condition(), known);
      }
      case Coalesce(List<Expr> values) ->
          choose(values, i -> new Is(values.get(i), Is.Test.NOT_NULL), known);
      case Call call
          when call.function().name().equals("greatest")
              || call.function().name().equals("least") ->
          choose(call.children(), i -> Comparison.equal(call.children().get(i), call), known);
      case Call call when !call.children().isEmpty() -> ofCall(call, known);
      default -> null;
    };
  }

  private @Nullable Fraction ofCall(Call call, Map<Column, Fraction> known) {
    String name = call.function().name();
    Fraction operand = fractionOf(call.children().getFirst(), known);
    if (NumericCasts.isCastOfFloating(call) && (operand == null || !operand.isQuotient())) {
      return NumericCasts.digitsOf(call.mapChildren(this::rewrite), functions);
    }
    if (operand == null || !operand.isQuotient()) {
      return null;
    }
    if (roundsDouble(call)) {
      return placesOf(call) instanceof Literal(_, Long places)
              && places <= SqlType.LONG_PRECISION
              && addsDigits(operand)
          ? new Fraction(
              roundExactly(
                  call, operand, SqlType.decimal(SqlType.MAX_PRECISION, (int) Math.max(0, places))),
              Fraction.ONE,
              true)
          : Fraction.UNKNOWN;
    }
    return switch (name) {
      case "-" -> arithmetic.negate(operand);
      case "abs" -> arithmetic.abs(operand);
      default -> NumericCasts.isCastOfFloating(call) ? operand : null;
    };
  }

  /** The fraction of the first value whose condition holds, or else of the last value. */
  private @Nullable Fraction choose(
      List<Expr> values, IntFunction<Expr> conditionOf, Map<Column, Fraction> known) {
    List<Fraction> fractions = new ArrayList<>();
    for (Expr value : values) {
      Fraction fraction = fractionOf(value, known);
      if (fraction == null) {
        return null;
      }
      fractions.add(fraction);
    }
    List<Fraction> aligned = arithmetic.align(fractions);
    List<Expr> conditions =
        IntStream.range(0, values.size() - 1).mapToObj(conditionOf).map(this::rewrite).toList();
    return new Fraction(
        caseOf(conditions, aligned.stream().map(Fraction::numerator).toList()),
        caseOf(conditions, aligned.stream().map(Fraction::denominator).toList()),
        aligned.getFirst().isQuotient());
  }

  private static Expr caseOf(List<Expr> conditions, List<Expr> results) {
    if (conditions.isEmpty()
        || results.stream()
            .allMatch(result -> result instanceof Literal && result.equals(results.getFirst()))) {
      return results.getFirst();
    }
    return new Case(
        IntStream.range(0, conditions.size())
            .mapToObj(i -> new Case.When(conditions.get(i), results.get(i)))
            .toList(),
        results.getLast());
  }

  /** An exact constant beside a quotient has been made a double, which prints with its digits. */
  private static @Nullable Fraction ofConstant(@Nullable Double value) {
    if (value == null) {
      return Fraction.whole(Literal.nullOf(Fraction.ONE.type()));
    }
    boolean fits = value == 0 || (Math.abs(value) > 1e-20 && Math.abs(value) < 1e37);
    return fits ? Fraction.whole(FractionArithmetic.constant(BigDecimal.valueOf(value))) : null;
  }

  /** Counts down from the allowance, and stops below zero. */
  private static int nodesLeft(List<Expr> exprs, int allowance) {
    int left = allowance;
    for (int i = 0; i < exprs.size() && left >= 0; i++) {
      left = nodesLeft(exprs.get(i).children(), left - 1);
    }
    return left;
  }

  private static boolean isDouble(Expr expr) {
    return expr.type().equals(SqlType.DOUBLE);
  }
}
