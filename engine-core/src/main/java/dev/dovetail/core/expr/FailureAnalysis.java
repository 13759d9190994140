package dev.dovetail.core.expr;

import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an expression can raise an error. The binder, the optimizer and the executor all
 * ask here, and differ only in what they know of the columns.
 *
 * <p>By its type alone, {@code quantity + 1} can overflow. If the column is known to lie between 1
 * and 50, the {@link Bounds} of the sum show that it cannot. Division is safe if the divisor's
 * bounds exclude zero, or if a CASE or NULLIF does.
 */
public final class FailureAnalysis {
  /** Knows no more of a column than its type. */
  public static final FailureAnalysis BY_TYPES = new FailureAnalysis(_ -> null);

  private static final Bounds ZERO = Bounds.of(0, 0);
  private static final Bounds DAY = Bounds.of(Interval.MICROS_PER_DAY, Interval.MICROS_PER_DAY);
  private static final Bounds MONTH = DAY.apply(Arithmetic.Operator.MULTIPLY, Bounds.of(28, 31));

  private final Function<Column, @Nullable Bounds> boundsOfColumn;

  /** The function gives null for a column of which nothing is known. */
  public FailureAnalysis(Function<Column, @Nullable Bounds> boundsOfColumn) {
    this.boundsOfColumn = boundsOfColumn;
  }

  public Risk riskOf(Expr expr) {
    return riskOf(expr, List.of());
  }

  /** Whether the risk is {@link Risk#REAL}. */
  public boolean canFail(Expr expr) {
    return riskOf(expr) == Risk.REAL;
  }

  /** The risk of the expression's own operation, once its operands have been computed. */
  public Risk ownRiskOf(Expr expr) {
    return ownRiskOf(expr, List.of());
  }

  /** Bounds on the values of an expression whose type has them. */
  public Bounds boundsOf(Expr expr) {
    Bounds unchecked = uncheckedBoundsOf(expr);
    return unchecked == null ? Bounds.of(expr.type()) : unchecked.clip(Bounds.of(expr.type()));
  }

  /** The facts are conditions that hold wherever the expression is evaluated. */
  private Risk riskOf(Expr expr, List<Expr> facts) {
    if (expr instanceof Case choice) {
      return riskOfCase(choice, facts);
    }
    Risk risk = Risk.NONE;
    for (Expr child : expr.children()) {
      risk = risk.or(riskOf(child, facts));
    }
    return risk == Risk.REAL ? risk : risk.or(ownRiskOf(expr, facts));
  }

  private Risk riskOfCase(Case choice, List<Expr> facts) {
    Risk risk = Risk.NONE;
    List<Expr> otherwise = facts;
    for (Case.When branch : choice.branches()) {
      risk = risk.or(riskOf(branch.condition(), facts));
      risk = risk.or(riskOf(branch.result(), And.termsOf(branch.condition())));
      if (branch.condition() instanceof Comparison test) {
        otherwise = List.of(negated(test));
      }
    }
    return risk.or(riskOf(choice.otherwise(), otherwise));
  }

  private Risk ownRiskOf(Expr expr, List<Expr> facts) {
    return switch (expr) {
      case Arithmetic arithmetic -> riskOfArithmetic(arithmetic, facts);
      case Cast cast -> cast.lenient() ? Risk.NONE : riskOfCast(cast);
      case Call call ->
          call.function().risk() == Risk.REAL ? riskOfCall(call) : call.function().risk();
      case Column _, Literal _, Comparison _, And _, Or _, Not _, Is _, InList _ -> Risk.NONE;
      case Case _, Coalesce _ -> Risk.NONE;
    };
  }

  private Risk riskOfArithmetic(Arithmetic arithmetic, List<Expr> facts) {
    boolean divides =
        arithmetic.operator() == Arithmetic.Operator.DIVIDE
            || arithmetic.operator() == Arithmetic.Operator.MODULO;
    if (divides && !isNonZero(arithmetic.right(), facts)) {
      return Risk.REAL;
    }
    if (arithmetic.type().isExact()) {
      return riskOfOverflow(arithmetic);
    }
    // No quotient of exact numbers is too large for a double.
    return arithmetic.left().type().isExact() ? Risk.NONE : Risk.REMOTE;
  }

  private Risk riskOfCast(Cast cast) {
    SqlType from = cast.operand().type();
    SqlType to = cast.type();
    if (from.isExact() && to.isExact()) {
      return riskOfOverflow(cast);
    }
    if (from.equals(SqlType.DATE) && to.equals(SqlType.TIMESTAMP)) {
      return riskOfOverflow(cast) == Risk.NONE ? Risk.NONE : Risk.REMOTE;
    }
    boolean alwaysConverts =
        to.isText()
            || from.equals(SqlType.NULL)
            || (from.isExact() && to.isFloating())
            || (from.isFloating() && to.equals(SqlType.DOUBLE))
            || (from.equals(SqlType.TIMESTAMP)
                && (to.equals(SqlType.DATE) || to.equals(SqlType.TIME)));
    return alwaysConverts ? Risk.NONE : Risk.REAL;
  }

  /** The functions whose result can be bounded fail only by overflow. */
  private Risk riskOfCall(Call call) {
    return changesSign(call) && call.type().isFloating() ? Risk.NONE : riskOfOverflow(call);
  }

  private Risk riskOfOverflow(Expr expr) {
    Bounds unchecked = Bounds.exist(expr.type()) ? uncheckedBoundsOf(expr) : null;
    return unchecked != null && unchecked.fit(expr.type()) ? Risk.NONE : Risk.REAL;
  }

  private boolean isNonZero(Expr divisor, List<Expr> facts) {
    Expr value = withoutWidening(divisor);
    if (value instanceof Literal literal) {
      return !isZero(literal);
    }
    if (value.type().isExact() && !boundsOf(value).includesZero()) {
      return true;
    }
    if (value instanceof Case nullIf && nullIf.branches().size() == 1) {
      Case.When branch = nullIf.branches().getFirst();
      return isNonZero(branch.result(), List.of())
          && branch.condition() instanceof Comparison test
          && excludesZero(negated(test), withoutWidening(nullIf.otherwise()));
    }
    return facts.stream()
        .anyMatch(fact -> fact instanceof Comparison test && excludesZero(test, value));
  }

  private static boolean excludesZero(Comparison test, Expr value) {
    return withoutWidening(test.right()) instanceof Literal literal
        && isZero(literal)
        && switch (test.operator()) {
          case NOT_EQUAL, LESS, GREATER ->
              withoutWidening(test.left()).equals(value) && !value.isVolatile();
          default -> false;
        };
  }

  private static boolean isZero(Literal literal) {
    return literal.value() instanceof Number number && number.doubleValue() == 0;
  }

  private static Comparison negated(Comparison test) {
    return new Comparison(test.operator().negated(), test.left(), test.right());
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

  /** The bounds before the result is checked against its type; null if none are known. */
  private @Nullable Bounds uncheckedBoundsOf(Expr expr) {
    return switch (expr) {
      case Column column -> boundsOfColumn.apply(column);
      case Literal literal -> boundsOfLiteral(literal);
      case Arithmetic a -> boundsOf(a.left()).apply(a.operator(), boundsOf(a.right()));
      case Cast cast -> boundsOfCast(cast.operand(), cast.type());
      case Call call -> boundsOfCall(call);
      case Coalesce coalesce -> boundsOfAny(coalesce.children().stream());
      case Case choice ->
          boundsOfAny(
              Stream.concat(
                  choice.branches().stream().map(Case.When::result),
                  Stream.of(choice.otherwise())));
      case Comparison _, And _, Or _, Not _, Is _, InList _ -> null;
    };
  }

  private static @Nullable Bounds boundsOfLiteral(Literal literal) {
    return switch (literal.value()) {
      case null -> ZERO;
      case Long whole -> Bounds.of(whole, whole);
      case BigDecimal decimal -> Bounds.exactly(decimal.unscaledValue());
      case LocalDate date -> Bounds.of(date.toEpochDay(), date.toEpochDay());
      case LocalDateTime time -> {
        long day = time.toLocalDate().toEpochDay();
        yield DAY.apply(Arithmetic.Operator.MULTIPLY, Bounds.of(day, day + 1));
      }
      case Interval span ->
          Bounds.of(span.micros(), span.micros())
              .apply(Arithmetic.Operator.ADD, times(span.days(), DAY))
              .apply(Arithmetic.Operator.ADD, times(span.months(), MONTH));
      default -> null;
    };
  }

  private static Bounds times(long count, Bounds each) {
    return Bounds.of(count, count).apply(Arithmetic.Operator.MULTIPLY, each);
  }

  private @Nullable Bounds boundsOfCast(Expr operand, SqlType to) {
    if (operand.type().isExact() && to.isExact()) {
      return boundsOf(operand).rescale(operand.type().scale(), to.scale());
    }
    return operand.type().equals(SqlType.DATE) && to.equals(SqlType.TIMESTAMP)
        ? boundsOf(operand).apply(Arithmetic.Operator.MULTIPLY, DAY)
        : null;
  }

  /** Knows the sign functions, and the operators that move a date or a timestamp. */
  private @Nullable Bounds boundsOfCall(Call call) {
    String name = call.function().name();
    if (changesSign(call)) {
      Bounds operand = boundsOf(call.children().getFirst());
      return operand.union(ZERO.apply(Arithmetic.Operator.SUBTRACT, operand));
    }
    if (!(name.equals("+") || name.equals("-")) || call.children().size() != 2) {
      return null;
    }
    Bounds left = boundsOfTime(call.children().getFirst());
    Bounds right = boundsOfTime(call.children().getLast());
    return left == null || right == null
        ? null
        : left.apply(
            name.equals("+") ? Arithmetic.Operator.ADD : Arithmetic.Operator.SUBTRACT, right);
  }

  /** An interval has bounds only if it is a constant. */
  private @Nullable Bounds boundsOfTime(Expr operand) {
    if (operand instanceof Literal literal) {
      return boundsOfLiteral(literal);
    }
    return Bounds.exist(operand.type()) ? boundsOf(operand) : null;
  }

  private static boolean changesSign(Call call) {
    String name = call.function().name();
    return call.children().size() == 1
        && call.children().getFirst().type().equals(call.type())
        && (name.equals("-") || name.equals("abs"));
  }

  private @Nullable Bounds boundsOfAny(Stream<Expr> alternatives) {
    return alternatives.map(this::boundsOf).reduce(Bounds::union).orElse(null);
  }
}
