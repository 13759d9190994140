package dev.dovetail.core.expr;

import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an expression can raise an error. Overflow of exact numbers is ruled out by
 * bounding each value's magnitude, and division by zero by a constant divisor or by a CASE that
 * tests it. Floating-point sums and products are taken not to overflow.
 */
public final class FailureAnalysis {
  /** Knows no more of a column than its type. */
  public static final FailureAnalysis BY_TYPES = new FailureAnalysis(_ -> null, _ -> false);

  /** Dates this near to 1970, on either side, are all valid. */
  private static final double ORDINARY_DAYS = 700_000;

  private final Function<Column, @Nullable BigDecimal> knownMagnitude;
  private final Predicate<Column> neverZero;

  /**
   * Takes what is known of exact columns and of dates, in days: a bound on the absolute value (or
   * null), and whether zero is absent.
   */
  public FailureAnalysis(
      Function<Column, @Nullable BigDecimal> knownMagnitude, Predicate<Column> neverZero) {
    this.neverZero = neverZero;
    this.knownMagnitude = knownMagnitude;
  }

  public boolean canFail(Expr expr) {
    return canFail(expr, List.of());
  }

  /** A bound on the absolute value of an expression whose type is exact. */
  public BigDecimal magnitude(Expr expr) {
    return uncheckedMagnitude(expr)
        .min(largest(expr.type()).add(expr.type().isInteger() ? BigDecimal.ONE : BigDecimal.ZERO));
  }

  private boolean canFail(Expr expr, List<Expr> holding) {
    if (expr instanceof Case choice) {
      for (Case.When branch : choice.branches()) {
        if (canFail(branch.condition(), holding)
            || canFail(branch.result(), And.termsOf(branch.condition()))) {
          return true;
        }
      }
      Expr last =
          choice.branches().isEmpty() ? Literal.TRUE : choice.branches().getLast().condition();
      return canFail(
          choice.otherwise(),
          last instanceof Comparison c
              ? List.of(new Comparison(c.operator().negated(), c.left(), c.right()))
              : holding);
    }
    for (Expr child : expr.children()) {
      if (canFail(child, holding)) {
        return true;
      }
    }
    return switch (expr) {
      case Arithmetic arithmetic -> arithmeticCanFail(arithmetic, holding);
      case Cast cast -> !cast.lenient() && castCanFail(cast);
      case Call call -> call.function().canFail() && !isSafeOperator(call);
      default -> false;
    };
  }

  private boolean arithmeticCanFail(Arithmetic arithmetic, List<Expr> holding) {
    boolean divides =
        arithmetic.operator() == Arithmetic.Operator.DIVIDE
            || arithmetic.operator() == Arithmetic.Operator.MODULO;
    if (divides && signOf(arithmetic.right()) > 0) {
      return false;
    }
    if (divides && !isNonZero(arithmetic.right(), holding)) {
      return true;
    }
    return arithmetic.type().isExact() && overflows(arithmetic);
  }

  /**
   * Whether this negates a number that has a negative, or moves a date that stays in the calendar.
   */
  private boolean isSafeOperator(Call call) {
    String name = call.function().name();
    if (!name.equals("+") && !name.equals("-")) {
      return false;
    }
    if (call.children().size() == 1) {
      return call.type().isFloating()
          || (call.type().isExact() && !overflows(call.children().getFirst()));
    }
    return daysFromEpoch(call.children().getFirst()) + daysFromEpoch(call.children().getLast())
        < ORDINARY_DAYS;
  }

  private double daysFromEpoch(Expr expr) {
    return switch (expr) {
      case Cast cast when cast.type().equals(SqlType.TIMESTAMP) -> daysFromEpoch(cast.operand());
      case Column column
          when column.type().equals(SqlType.DATE)
              && knownMagnitude.apply(column) instanceof BigDecimal days ->
          days.doubleValue();
      case Literal(_, Long days) -> Math.abs((double) days);
      case Literal(_, LocalDate date) -> Math.abs((double) date.toEpochDay());
      case Literal(_, Interval span) ->
          Math.abs(span.months() * 31.0)
              + Math.abs((double) span.days())
              + Math.abs((double) span.micros()) / Interval.MICROS_PER_DAY;
      default -> Double.POSITIVE_INFINITY;
    };
  }

  private boolean castCanFail(Cast cast) {
    SqlType from = cast.operand().type();
    SqlType to = cast.type();
    if (from.isExact() && to.isExact()) {
      return overflows(cast);
    }
    return !(to.isText()
        || from.kind() == SqlType.Kind.NULL
        || (from.isExact() && to.isFloating())
        || (from.isFloating() && to.kind() == SqlType.Kind.DOUBLE)
        || (from.kind() == SqlType.Kind.DATE && to.kind() == SqlType.Kind.TIMESTAMP)
        || (from.kind() == SqlType.Kind.TIMESTAMP && to.kind() == SqlType.Kind.DATE));
  }

  private boolean overflows(Expr expr) {
    return uncheckedMagnitude(expr).compareTo(largest(expr.type())) > 0;
  }

  private boolean isNonZero(Expr divisor, List<Expr> holding) {
    Expr value = withoutWidening(divisor);
    if (value instanceof Literal literal) {
      return literal.isNull() || signOf(literal) != 0;
    }
    if (value instanceof Column column && neverZero.test(column)) {
      return true;
    }
    if (value instanceof Case nullIf && nullIf.branches().size() == 1) {
      Case.When branch = nullIf.branches().getFirst();
      return isNonZero(branch.result(), List.of())
          && branch.condition() instanceof Comparison test
          && excludesZero(
              new Comparison(test.operator().negated(), test.left(), test.right()),
              withoutWidening(nullIf.otherwise()));
    }
    return holding.stream()
        .anyMatch(fact -> fact instanceof Comparison test && excludesZero(test, value));
  }

  private static boolean excludesZero(Comparison test, Expr value) {
    boolean againstZero =
        withoutWidening(test.right()) instanceof Literal zero
            && zero.value() instanceof Number
            && signOf(zero) == 0;
    return againstZero
        && switch (test.operator()) {
          case NOT_EQUAL, LESS, GREATER ->
              withoutWidening(test.left()).equals(value) && !value.isVolatile();
          default -> false;
        };
  }

  /** Looks through the casts that cannot round a number to zero. */
  private static Expr withoutWidening(Expr expr) {
    if (expr instanceof Cast cast
        && cast.operand().type().isExact()
        && (cast.type().isFloating()
            || (cast.type().isExact() && cast.type().scale() >= cast.operand().type().scale()))) {
      return withoutWidening(cast.operand());
    }
    return expr;
  }

  private static double signOf(Expr expr) {
    return expr instanceof Literal literal && literal.value() instanceof Number number
        ? Math.signum(number.doubleValue())
        : 0;
  }

  /** The bound before the result is checked against its type. */
  private BigDecimal uncheckedMagnitude(Expr expr) {
    BigDecimal bound =
        switch (expr) {
          case Column column -> knownMagnitude.apply(column);
          case Literal literal ->
              switch (literal.value()) {
                case Long whole -> BigDecimal.valueOf(whole).abs();
                case BigDecimal decimal -> decimal.abs();
                case null, default -> BigDecimal.ZERO;
              };
          case Arithmetic a ->
              switch (a.operator()) {
                case ADD, SUBTRACT -> magnitude(a.left()).add(magnitude(a.right()));
                case MULTIPLY -> magnitude(a.left()).multiply(magnitude(a.right()));
                case DIVIDE, MODULO -> magnitude(a.left());
              };
          case Cast cast when cast.operand().type().isExact() ->
              magnitude(cast.operand()).setScale(cast.type().scale(), RoundingMode.UP);
          case Coalesce coalesce -> greatest(coalesce.children().stream());
          case Case choice ->
              greatest(
                  Stream.concat(
                      choice.branches().stream().map(Case.When::result),
                      Stream.of(choice.otherwise())));
          default -> null;
        };
    return bound != null ? bound : largest(expr.type()).add(BigDecimal.ONE);
  }

  private BigDecimal greatest(Stream<Expr> values) {
    return values.map(this::magnitude).reduce(BigDecimal.ZERO, BigDecimal::max);
  }

  /** The largest value of an exact type. */
  public static BigDecimal largest(SqlType type) {
    return switch (type.kind()) {
      case SMALLINT -> BigDecimal.valueOf(Short.MAX_VALUE);
      case INTEGER -> BigDecimal.valueOf(Integer.MAX_VALUE);
      case BIGINT -> BigDecimal.valueOf(Long.MAX_VALUE);
      default ->
          new BigDecimal(
              BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE), type.scale());
    };
  }
}
