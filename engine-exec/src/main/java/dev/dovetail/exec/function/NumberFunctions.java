package dev.dovetail.exec.function;

import static dev.dovetail.core.type.SqlType.BIGINT;
import static dev.dovetail.core.type.SqlType.BOOLEAN;
import static dev.dovetail.core.type.SqlType.DOUBLE;
import static dev.dovetail.core.type.SqlType.INTEGER;

import dev.dovetail.core.catalog.ColumnStatistics.Range;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Coercion;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.CompiledExpr;
import dev.dovetail.exec.eval.ExactArithmetic;
import dev.dovetail.exec.eval.Kernel;
import dev.dovetail.exec.eval.RowKernel;
import dev.dovetail.exec.eval.ValueCast;
import dev.dovetail.exec.eval.ValueText;
import dev.dovetail.exec.eval.VectorFunction;
import dev.dovetail.exec.kernel.LongArithmetic;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Vector;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Functions of numbers, apart from rounding. Most work on doubles. */
final class NumberFunctions {
  private static final double MATH_COST = 20;

  private NumberFunctions() {}

  static void define(Library library) {
    library
        .function("abs")
        .takes("number", NumberFunctions::oneNumber)
        .mayFail()
        .compiled(NumberFunctions::abs);
    // Only a quoted constant gets this far.
    library.function("abs").takes("number", _ -> List.of(DOUBLE)).compiled(NumberFunctions::abs);
    library
        .function("sign")
        .takes(DOUBLE)
        .returns(INTEGER)
        .rows(row -> (long) Math.signum(row.floating(0)));
    library
        .function("mod")
        .takes("number, number", NumberFunctions::forModulo)
        .means(arguments -> {
          Expr left = arguments.getFirst();
          Expr right = arguments.getLast();
          return new Arithmetic(
              Arithmetic.Operator.MODULO,
              left,
              right,
              Coercion.arithmetic(Arithmetic.Operator.MODULO, left.type(), right.type()).result());
        });
    library
        .function("gcd")
        .takes(BIGINT, BIGINT)
        .mayFail()
        .rows(row ->
            BigInteger.valueOf(row.slot(0)).gcd(BigInteger.valueOf(row.slot(1))).longValueExact());
    library.function("pi").means(_ -> new Literal(DOUBLE, Math.PI));
    library.function("random").returns(DOUBLE).isVolatile().kernel(NumberFunctions::random);
    library
        .function("isnan")
        .takes(DOUBLE)
        .returns(BOOLEAN)
        .rows(row -> Double.isNaN(row.floating(0)));
    library
        .function("isinf")
        .takes(DOUBLE)
        .returns(BOOLEAN)
        .rows(row -> Double.isInfinite(row.floating(0)));
    library
        .function("isfinite")
        .takes(DOUBLE)
        .returns(BOOLEAN)
        .rows(row -> Double.isFinite(row.floating(0)));

    partial(library, "sqrt", Math::sqrt, x -> x < 0);
    partial(library, "exp", Math::exp, _ -> false);
    partial(library, "ln", Math::log, x -> x <= 0);
    partial(library, "log", Math::log10, x -> x <= 0);
    partial(library, "log10", Math::log10, x -> x <= 0);
    partial(library, "log2", NumberFunctions::log2, x -> x <= 0);
    partial(library, "sin", Math::sin, Double::isInfinite);
    partial(library, "cos", Math::cos, Double::isInfinite);
    partial(library, "tan", Math::tan, Double::isInfinite);
    partial(library, "cot", x -> 1 / Math.tan(x), Double::isInfinite);
    partial(library, "asin", Math::asin, x -> Math.abs(x) > 1);
    partial(library, "acos", Math::acos, x -> Math.abs(x) > 1);
    partial(library, "sinh", Math::sinh, _ -> false);
    partial(library, "cosh", Math::cosh, _ -> false);
    partial(library, "degrees", Math::toDegrees, _ -> false);
    library.function("cbrt").takes(DOUBLE).cost(MATH_COST).kernel(each(Math::cbrt));
    library.function("atan").takes(DOUBLE).cost(MATH_COST).kernel(each(Math::atan));
    library.function("tanh").takes(DOUBLE).cost(MATH_COST).kernel(each(Math::tanh));
    library.function("radians").takes(DOUBLE).kernel(each(Math::toRadians));
    library.function("atan2").takes(DOUBLE, DOUBLE).cost(MATH_COST).kernel(pairs(Math::atan2));
    library
        .function("power", "pow")
        .takes(DOUBLE, DOUBLE)
        .mayFail()
        .cost(MATH_COST)
        .kernel(pairs(NumberFunctions::power));
    library
        .function("log")
        .takes(DOUBLE, DOUBLE)
        .mayFail()
        .cost(MATH_COST)
        .kernel(pairs(NumberFunctions::logarithm));
  }

  /** One number of any type, left as it is. */
  static @Nullable List<SqlType> oneNumber(List<Expr> arguments) {
    SqlType type = arguments.size() == 1 ? numberType(arguments.getFirst()) : null;
    return type == null ? null : List.of(type);
  }

  static @Nullable SqlType numberType(Expr argument) {
    SqlType type = argument.type();
    return type.isNumeric() ? type : type.kind() == SqlType.Kind.NULL ? INTEGER : null;
  }

  private static @Nullable List<SqlType> forModulo(List<Expr> arguments) {
    if (arguments.size() != 2
        || arguments.stream().anyMatch(argument -> numberType(argument) == null)) {
      return null;
    }
    Coercion.ArithmeticTypes types =
        Coercion.arithmetic(
            Arithmetic.Operator.MODULO, arguments.getFirst().type(), arguments.getLast().type());
    return List.of(types.left(), types.right());
  }

  private static CompiledExpr abs(VectorFunction.Site site) {
    CompiledExpr number = site.argument(0);
    SqlType type = site.type();
    if (type.isFloating()) {
      return CompiledExpr.strict(type, null, true, site.arguments(), _ -> each(Math::abs));
    }
    Range range = number.range();
    Range limits = ColumnShape.of(type).range();
    long largest = limits == null ? Long.MAX_VALUE : limits.max();
    if (site.fastPaths() && range != null && range.min() >= -largest) {
      return number.map(
          type, new Range(0, Math.max(-range.min(), range.max())), LongArithmetic::abs);
    }
    return byRows(site, row -> ValueCast.toExact(ValueCast.decimalOf(row.value(0)).abs(), type));
  }

  private static void random(Vector[] arguments, int count, Vector out) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    for (int i = 0; i < count; i++) {
      out.values()[i] = Double.doubleToRawLongBits(random.nextDouble());
    }
  }

  /** Exact for powers of two. */
  private static double log2(double value) {
    int exponent = Math.getExponent(value);
    return value == Math.scalb(1.0, exponent) && Double.isFinite(value)
        ? exponent
        : Math.log(value) / Math.log(2);
  }

  private static double power(double base, double exponent) {
    double result = base == 1 ? 1 : Math.pow(base, exponent);
    boolean finite = Double.isFinite(base) && Double.isFinite(exponent);
    if ((base == 0 && exponent < 0) || (finite && Double.isNaN(result))) {
      throw undefined("power", base, exponent);
    }
    if (finite && Double.isInfinite(result)) {
      throw ExactArithmetic.outOfRange(DOUBLE);
    }
    return result;
  }

  private static double logarithm(double base, double value) {
    if (base <= 0 || base == 1 || value <= 0) {
      throw undefined("log", base, value);
    }
    return base == 2 ? log2(value) : Math.log10(value) / Math.log10(base);
  }

  /** Defines a function that is an error outside its domain, and where it overflows. */
  private static void partial(
      Library library, String name, DoubleUnaryOperator function, DoublePredicate isOutside) {
    library
        .function(name)
        .takes(DOUBLE)
        .mayFail()
        .cost(MATH_COST)
        .kernel(
            each(x -> {
              if (isOutside.test(x)) {
                throw undefined(name, x);
              }
              double result = function.applyAsDouble(x);
              if (Double.isInfinite(result) && Double.isFinite(x)) {
                throw ExactArithmetic.outOfRange(DOUBLE);
              }
              return result;
            }));
  }

  private static SqlException undefined(String name, double... arguments) {
    String list =
        Arrays.stream(arguments)
            .mapToObj(x -> ValueText.format(x, DOUBLE))
            .collect(Collectors.joining(", "));
    return new SqlException(ErrorCode.INVALID_ARGUMENT, name + "(" + list + ") is undefined");
  }

  static CompiledExpr byRows(VectorFunction.Site site, RowKernel.Body body) {
    return CompiledExpr.strict(
        site.type(),
        null,
        false,
        site.arguments(),
        context -> new RowKernel(context, site.arguments(), site.type(), body));
  }

  static Kernel each(DoubleUnaryOperator function) {
    return (arguments, count, out) -> {
      for (int i = 0; i < count; i++) {
        out.values()[i] =
            out.isNull(i)
                ? 0
                : Double.doubleToRawLongBits(function.applyAsDouble(arguments[0].doubleAt(i)));
      }
    };
  }

  private static Kernel pairs(DoubleBinaryOperator function) {
    return (arguments, count, out) -> {
      for (int i = 0; i < count; i++) {
        out.values()[i] =
            out.isNull(i)
                ? 0
                : Double.doubleToRawLongBits(
                    function.applyAsDouble(arguments[0].doubleAt(i), arguments[1].doubleAt(i)));
      }
    };
  }
}
