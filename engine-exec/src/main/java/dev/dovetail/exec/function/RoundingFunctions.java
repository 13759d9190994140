package dev.dovetail.exec.function;

import static dev.dovetail.core.type.SqlType.BIGINT;
import static dev.dovetail.core.type.SqlType.DOUBLE;

import dev.dovetail.core.catalog.ColumnStatistics.Range;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.Casts;
import dev.dovetail.exec.eval.CompiledExpr;
import dev.dovetail.exec.eval.EvalContext;
import dev.dovetail.exec.eval.Kernel;
import dev.dovetail.exec.eval.RowKernel;
import dev.dovetail.exec.eval.ValueCast;
import dev.dovetail.exec.eval.VectorFunction;
import dev.dovetail.exec.kernel.Int128;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Defines round, trunc, floor and ceil, one instance for each direction. All of them round decimal
 * digits: an exact number's own, and for a double those that it prints with.
 *
 * <p>The binder rounds a quotient of exact numbers with two further forms, which SQL text cannot
 * name. {@code $round(dividend, divisor, places)} rounds the true quotient, and is NULL if the
 * divisor is zero or the call's type cannot hold the result. {@code $round(value, places)} first
 * drops what lies past 15 digits, where arithmetic on doubles leaves its errors.
 */
final class RoundingFunctions {
  private static final double COST = 20;

  /** Rounding further than this from the point changes nothing more in any number. */
  private static final int MOST_PLACES = 400;

  private final RoundingMode mode;
  private final DoubleUnaryOperator toWhole;

  private RoundingFunctions(RoundingMode mode, DoubleUnaryOperator toWhole) {
    this.mode = mode;
    this.toWhole = toWhole;
  }

  static void define(Library library) {
    new RoundingFunctions(RoundingMode.HALF_UP, RoundingFunctions::roundHalfAway)
        .define(library, "round");
    new RoundingFunctions(RoundingMode.DOWN, x -> x < 0 ? Math.ceil(x) : Math.floor(x))
        .define(library, "trunc");
    new RoundingFunctions(RoundingMode.FLOOR, Math::floor).define(library, "floor");
    new RoundingFunctions(RoundingMode.CEILING, Math::ceil).define(library, "ceil");
    new RoundingFunctions(RoundingMode.CEILING, Math::ceil).define(library, "ceiling");
  }

  private void define(Library library, String name) {
    library
        .function(name)
        .takes("number, BIGINT", RoundingFunctions::exactAndPlaces)
        .optional(1)
        .returns(RoundingFunctions::roundedType)
        .mayFail()
        .cost(COST)
        .compiled(this::roundExact);
    library.function(name).takes(DOUBLE).kernel(NumberFunctions.each(toWhole));
    library.function(name).takes(DOUBLE, BIGINT).cost(COST).kernel(roundDoubles(false));
    library.function("$" + name).takes(DOUBLE, BIGINT).cost(COST).kernel(roundDoubles(true));
    library
        .function("$" + name)
        .takes("number, number, BIGINT", ExactFunctions::asTheyAre)
        .returns(DOUBLE)
        .cost(COST)
        .compiled(this::roundQuotients);
  }

  private static @Nullable List<SqlType> exactAndPlaces(List<Expr> arguments) {
    SqlType type = arguments.isEmpty() ? null : NumberFunctions.numberType(arguments.getFirst());
    return type != null && type.isExact() ? List.of(type, BIGINT) : null;
  }

  /** Constant places become the scale, if it is smaller; there is room for one digit of carry. */
  private static SqlType roundedType(List<Expr> arguments) {
    SqlType type = arguments.getFirst().type();
    if (type.isInteger()) {
      return type;
    }
    int scale =
        arguments.size() == 1
            ? 0
            : arguments.get(1) instanceof Literal(_, Long places)
                ? Math.clamp(places, 0, type.scale())
                : type.scale();
    return SqlType.decimal(
        Math.min(SqlType.MAX_PRECISION, type.precision() - type.scale() + scale + 1), scale);
  }

  private CompiledExpr roundExact(VectorFunction.Site site) {
    boolean toScale =
        site.arguments().size() == 1
            || (site.argument(1).constantValue() instanceof Long places && places >= 0);
    if (site.fastPaths()
        && toScale
        && (mode == RoundingMode.HALF_UP
            || site.type().scale() == site.argument(0).type().scale())) {
      return Casts.compile(site.argument(0), site.type(), false, true);
    }
    return NumberFunctions.byRows(
        site,
        row -> {
          int places = row.size() == 1 ? 0 : places(row.slot(1));
          return ValueCast.toExact(
              ValueCast.decimalOf(row.value(0)).setScale(places, mode), site.type());
        });
  }

  private Kernel roundDoubles(boolean dropsErrors) {
    return (arguments, count, out) -> {
      for (int row = 0; row < count; row++) {
        if (!out.isNull(row)) {
          double rounded =
              roundDouble(
                  arguments[0].doubleAt(row), places(arguments[1].values()[row]), dropsErrors);
          // The second form stands for exact numbers, which have no negative zero.
          out.values()[row] = Double.doubleToRawLongBits(dropsErrors ? rounded + 0.0 : rounded);
        }
      }
    };
  }

  /**
   * The result depends only on the nearest multiple of half a unit, and on which side of it the
   * value lies. A value that is the very double of that multiple, as 1.005 is, lies on it.
   */
  private double roundDouble(double value, int places, boolean dropsErrors) {
    if (places >= 0 && places <= SqlType.LONG_PRECISION) {
      double unit = Int128.doublePowerOfTen(places);
      double halves = Math.rint(2 * value * unit);
      double offset = value - halves / (2 * unit);
      boolean mayBeError = dropsErrors && offset != 0 && Math.abs(offset) < 1e-14 * Math.abs(value);
      if (Math.abs(halves) < 1e14 && !mayBeError) {
        return toWhole.applyAsDouble(halves / 2 + Math.signum(offset) / 4) / unit;
      }
    }
    if (!Double.isFinite(value)) {
      return value;
    }
    BigDecimal digits = BigDecimal.valueOf(value);
    if (dropsErrors) {
      digits = ValueCast.withoutErrors(digits, places);
    }
    double rounded = digits.setScale(Math.min(places, digits.scale()), mode).doubleValue();
    return Double.isFinite(rounded) ? rounded : value;
  }

  private CompiledExpr roundQuotients(VectorFunction.Site site) {
    SqlType type = site.type();
    Function<EvalContext, Kernel> kernels =
        context -> {
          Kernel general =
              new RowKernel(context, site.arguments(), type, row -> roundQuotient(row, type));
          return (arguments, count, out) -> {
            if (!site.fastPaths() || !roundInLongs(site, arguments, count, out)) {
              general.apply(arguments, count, out);
            }
          };
        };
    return CompiledExpr.strict(type, null, false, site.arguments(), kernels).nullable();
  }

  private @Nullable Object roundQuotient(RowKernel.Row row, SqlType type) {
    BigDecimal divisor = ValueCast.decimalOf(row.value(1));
    if (divisor.signum() == 0) {
      return null;
    }
    BigDecimal rounded =
        ValueCast.decimalOf(row.value(0)).divide(divisor, places(row.slot(2)), mode);
    try {
      return type.isExact() ? ValueCast.toExact(rounded, type) : (Object) rounded.doubleValue();
    } catch (SqlException tooLarge) {
      return null;
    }
  }

  /**
   * The fast path, for constant places. It gives up on the batch if any row needs more than longs.
   */
  private boolean roundInLongs(
      VectorFunction.Site site, Vector[] arguments, int count, Vector out) {
    if (!(site.argument(2).constantValue() instanceof Long places)
        || places < 0
        || places > SqlType.LONG_PRECISION
        || arguments[0].high() != null
        || arguments[1].high() != null) {
      return false;
    }
    int shift =
        places.intValue() + site.argument(1).type().scale() - site.argument(0).type().scale();
    if (Math.abs(shift) > SqlType.LONG_PRECISION) {
      return false;
    }
    long topFactor = Int128.powerOfTen(Math.max(0, shift));
    long bottomFactor = Int128.powerOfTen(Math.max(0, -shift));
    Range limits = site.type().isExact() ? ColumnShape.of(site.type()).range() : null;
    long largest = limits == null ? Long.MAX_VALUE : limits.max();
    for (int row = 0; row < count; row++) {
      if (out.isNull(row)) {
        continue;
      }
      long top = arguments[0].values()[row];
      long bottom = arguments[1].values()[row];
      if (bottom == 0 || !isSmall(top, topFactor) || !isSmall(bottom, bottomFactor)) {
        return false;
      }
      long rounded = divide(top * topFactor, bottom * bottomFactor);
      if (Math.abs(rounded) > largest) {
        return false;
      }
      out.values()[row] =
          site.type().isExact()
              ? rounded
              : Double.doubleToRawLongBits(
                  Int128.toDouble(rounded >> 63, rounded, places.intValue()));
    }
    return true;
  }

  /** Whether the product fits a long with a bit to spare. */
  private static boolean isSmall(long value, long factor) {
    return Math.abs((double) value * factor) < 0x1p61;
  }

  private long divide(long dividend, long divisor) {
    long remainder = Math.abs(dividend % divisor);
    boolean negative = (dividend ^ divisor) < 0;
    boolean awayFromZero =
        mode == RoundingMode.HALF_UP
            ? 2 * remainder >= Math.abs(divisor)
            : remainder != 0 && mode == (negative ? RoundingMode.FLOOR : RoundingMode.CEILING);
    return dividend / divisor + (awayFromZero ? (negative ? -1 : 1) : 0);
  }

  private static int places(long places) {
    return Math.clamp(places, -MOST_PLACES, MOST_PLACES);
  }

  private static double roundHalfAway(double value) {
    double even = Math.rint(value);
    return Math.abs(value - even) == 0.5 ? value + Math.copySign(0.5, value) : even;
  }
}
