package dev.dovetail.exec.eval;

import dev.dovetail.core.catalog.ColumnStatistics.Range;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Arithmetic;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.Interval;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.kernel.DoubleArithmetic;
import dev.dovetail.exec.kernel.Int128;
import dev.dovetail.exec.kernel.LongArithmetic;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compiles casts: the common ones into loops over slots, the rest into {@link ValueCast}. */
public final class Casts {
  private static final int DOUBLE_EXACT_BITS = 53;

  private Casts() {}

  public static CompiledExpr compile(
      CompiledExpr operand, SqlType to, boolean lenient, boolean fastPaths) {
    SqlType from = operand.type();
    if (from.equals(to)) {
      return operand;
    }
    if (from.kind() == SqlType.Kind.NULL) {
      return CompiledExpr.of(Literal.nullOf(to));
    }
    CompiledExpr fast = fastPaths && !lenient ? overSlots(operand, to) : null;
    if (fast != null) {
      return fast;
    }
    CompiledExpr general =
        CompiledExpr.strict(
            to, null, false, List.of(operand), context -> boxed(operand, to, lenient, context));
    return lenient ? general.nullable() : general;
  }

  private static Kernel boxed(
      CompiledExpr operand, SqlType to, boolean lenient, EvalContext context) {
    SqlType from = operand.type();
    return new RowKernel(
        context,
        List.of(operand),
        to,
        row -> {
          try {
            return ValueCast.convert(row.value(0), from, to);
          } catch (SqlException e) {
            if (lenient) {
              return null;
            }
            throw e;
          }
        });
  }

  private static @Nullable CompiledExpr overSlots(CompiledExpr operand, SqlType to) {
    SqlType from = operand.type();
    if ((from.isExact() || from.kind() == SqlType.Kind.BOOLEAN) && to.isExact()) {
      return to.scale() >= from.scale() ? scaleUp(operand, to) : scaleDown(operand, to);
    }
    if (to.kind() == SqlType.Kind.DOUBLE && from.isNumeric()) {
      return from.isFloating() ? operand.retyped(to) : toDouble(operand);
    }
    if (from.kind() == SqlType.Kind.DOUBLE
        && to.isExact()
        && to.scale() <= SqlType.LONG_PRECISION) {
      return fromDouble(operand, to);
    }
    if (from.kind() == SqlType.Kind.DATE && to.kind() == SqlType.Kind.TIMESTAMP) {
      return ExactArithmetic.compile(
          Arithmetic.Operator.MULTIPLY,
          operand,
          CompiledExpr.of(Literal.bigint(Interval.MICROS_PER_DAY)),
          to,
          true);
    }
    if (from.kind() == SqlType.Kind.TIMESTAMP && to.kind() == SqlType.Kind.DATE) {
      Range micros = operand.range();
      Range days =
          micros == null
              ? null
              : new Range(
                  Math.floorDiv(micros.min(), Interval.MICROS_PER_DAY),
                  Math.floorDiv(micros.max(), Interval.MICROS_PER_DAY));
      return operand.map(
          to,
          days,
          (values, count, out) ->
              LongArithmetic.floorDivide(values, Interval.MICROS_PER_DAY, count, out));
    }
    if (from.kind() == SqlType.Kind.TIMESTAMP && to.kind() == SqlType.Kind.TIME) {
      return operand.map(
          to,
          ColumnShape.of(to).range(),
          (values, count, out) -> {
            for (int i = 0; i < count; i++) {
              out[i] = Math.floorMod(values[i], Interval.MICROS_PER_DAY);
            }
          });
    }
    return null;
  }

  private static CompiledExpr scaleUp(CompiledExpr operand, SqlType to) {
    int digits = to.scale() - operand.type().scale();
    boolean holdsAll =
        RangeArithmetic.fits(operand.range(), to)
            || (to.isWideDecimal() && to.precision() >= operand.type().precision());
    if (digits == 0 && holdsAll) {
      return operand.retyped(to);
    }
    Literal factor =
        new Literal(
            SqlType.decimal(SqlType.MAX_PRECISION, 0), new BigDecimal(BigInteger.TEN.pow(digits)));
    return ExactArithmetic.compile(
        Arithmetic.Operator.MULTIPLY, operand, CompiledExpr.of(factor), to, true);
  }

  private static @Nullable CompiledExpr scaleDown(CompiledExpr operand, SqlType to) {
    int digits = operand.type().scale() - to.scale();
    if (digits > SqlType.LONG_PRECISION) {
      return null;
    }
    long divisor = Int128.powerOfTen(digits);
    SqlType roomy = SqlType.decimal(SqlType.MAX_PRECISION, to.scale());
    Range before = operand.range();
    Range after =
        before == null
            ? null
            : new Range(
                LongArithmetic.divideRounding(before.min(), divisor),
                LongArithmetic.divideRounding(before.max(), divisor));
    CompiledExpr rounded =
        CompiledExpr.strict(
            roomy,
            after,
            true,
            List.of(operand),
            context -> {
              Kernel wide = boxed(operand, roomy, false, context);
              return (arguments, count, out) -> {
                if (arguments[0].high() == null) {
                  LongArithmetic.divideRounding(
                      arguments[0].values(), divisor, count, out.values());
                } else {
                  wide.apply(arguments, count, out);
                }
              };
            });
    return scaleUp(rounded, to);
  }

  /**
   * A value that is small, and clearly not halfway between two results, needs no decimal digits.
   */
  private static CompiledExpr fromDouble(CompiledExpr operand, SqlType to) {
    double unit = Int128.doublePowerOfTen(to.scale());
    Range limits = ColumnShape.of(to).range();
    double largest = limits == null ? 1e13 : Math.min(1e13, (double) limits.max());
    Kernel kernel =
        (arguments, count, out) -> {
          for (int row = 0; row < count; row++) {
            if (out.isNull(row)) {
              continue;
            }
            double value = arguments[0].doubleAt(row);
            double scaled = value * unit;
            long low = (long) Math.rint(scaled);
            long high = low >> 63;
            boolean isClear =
                Math.abs(scaled) < largest
                    && Math.abs(scaled - low) < 0.5 - 1e-14 * Math.abs(scaled);
            if (!isClear) {
              Object exact = ValueCast.convert(value, SqlType.DOUBLE, to);
              low = Boxing.low(exact);
              high = Boxing.high(exact);
            }
            out.values()[row] = low;
            if (out.high() != null || !Int128.fitsLong(high, low)) {
              out.writableHigh(count)[row] = high;
            }
          }
        };
    return CompiledExpr.strict(to, null, false, List.of(operand), _ -> kernel);
  }

  private static CompiledExpr toDouble(CompiledExpr operand) {
    int scale = operand.type().scale();
    return CompiledExpr.strict(
        SqlType.DOUBLE,
        null,
        true,
        List.of(operand),
        _ ->
            (arguments, count, out) -> {
              Vector exact = arguments[0];
              if (exact.high() == null
                  && scale <= SqlType.LONG_PRECISION
                  && LongArithmetic.magnitudeBits(exact.values(), count) <= DOUBLE_EXACT_BITS) {
                DoubleArithmetic.fromUnscaled(
                    exact.values(), (double) Int128.powerOfTen(scale), count, out.values());
                return;
              }
              for (int i = 0; i < count; i++) {
                out.values()[i] =
                    Double.doubleToRawLongBits(
                        Int128.toDouble(exact.highAt(i), exact.values()[i], scale));
              }
            });
  }
}
