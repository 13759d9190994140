package dev.dovetail.exec.eval;

import dev.dovetail.core.catalog.ColumnStatistics.Range;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.expr.Arithmetic.Operator;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.kernel.Int128;
import dev.dovetail.exec.kernel.LongArithmetic;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Vector;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic on integers, unscaled decimals and day numbers. It takes the first way that applies:
 *
 * <ol>
 *   <li>The operands' ranges prove that nothing overflows, so a plain loop runs unchecked.
 *   <li>The magnitudes in this batch prove the same, at the price of one more pass over them.
 *   <li>Each row is computed in 128 bits and checked against the result's type.
 * </ol>
 */
public final class ExactArithmetic implements Kernel {
  /** What becomes of a result that its type cannot hold. */
  public enum Overflow {
    ERROR,
    NULL,
    /**
     * It becomes 10^38, with its sign. That is no value of any type, but compares rightly with all.
     */
    SATURATE
  }

  private static final BigInteger SATURATED = BigInteger.TEN.pow(SqlType.MAX_PRECISION);

  private final Operator operator;
  private final Overflow overflow;
  private final SqlType type;
  private final @Nullable Range limits;

  /** Results between -2^safeBits and 2^safeBits are of the type; -1 turns the second way off. */
  private final int safeBits;

  private ExactArithmetic(Operator operator, SqlType type, Overflow overflow, boolean fastPaths) {
    this.overflow = overflow;
    this.operator = operator;
    this.type = type;
    this.limits = ColumnShape.of(type).range();
    long largest = limits == null ? Long.MAX_VALUE : limits.max();
    this.safeBits =
        fastPaths && !divides(operator) ? Long.SIZE - 1 - Long.numberOfLeadingZeros(largest) : -1;
  }

  public static CompiledExpr compile(
      Operator operator, CompiledExpr left, CompiledExpr right, SqlType type, boolean fastPaths) {
    return compile(operator, left, right, type, Overflow.ERROR, fastPaths);
  }

  public static CompiledExpr compile(
      Operator operator,
      CompiledExpr left,
      CompiledExpr right,
      SqlType type,
      Overflow overflow,
      boolean fastPaths) {
    Range range = RangeArithmetic.of(operator, left.range(), right.range());
    CompiledExpr unchecked =
        fastPaths && RangeArithmetic.fits(range, type)
            ? unchecked(operator, left, right, type, range)
            : null;
    if (unchecked != null) {
      return unchecked;
    }
    Kernel kernel = new ExactArithmetic(operator, type, overflow, fastPaths);
    CompiledExpr checked =
        CompiledExpr.strict(
            type, RangeArithmetic.clip(range, type), false, List.of(left, right), _ -> kernel);
    return overflow == Overflow.NULL ? checked.nullable() : checked;
  }

  /** The error for a result that its type cannot hold. */
  public static SqlException outOfRange(SqlType type) {
    return new SqlException(ErrorCode.OUT_OF_RANGE, "value out of range for " + type);
  }

  public static SqlException divisionByZero() {
    return new SqlException(ErrorCode.DIVISION_BY_ZERO, "division by zero");
  }

  private static @Nullable CompiledExpr unchecked(
      Operator operator,
      CompiledExpr left,
      CompiledExpr right,
      SqlType type,
      @Nullable Range range) {
    Object rightValue = right.constantValue();
    Object leftValue = left.constantValue();
    if (rightValue != null) {
      long constant = Boxing.low(rightValue);
      return divides(operator) && constant == 0
          ? null
          : left.map(type, range, withConstant(operator, constant));
    }
    if (divides(operator)) {
      return null;
    }
    if (leftValue != null) {
      long constant = Boxing.low(leftValue);
      return right.map(
          type,
          range,
          operator == Operator.SUBTRACT
              ? (values, count, out) -> LongArithmetic.subtract(constant, values, count, out)
              : withConstant(operator, constant));
    }
    return CompiledExpr.strict(
        type,
        range,
        true,
        List.of(left, right),
        _ ->
            (arguments, count, out) ->
                wrapping(
                    operator, arguments[0].values(), arguments[1].values(), count, out.values()));
  }

  private static CompiledExpr.SlotLoop withConstant(Operator operator, long constant) {
    return switch (operator) {
      case ADD -> (values, count, out) -> LongArithmetic.add(values, constant, count, out);
      case SUBTRACT -> (values, count, out) -> LongArithmetic.add(values, -constant, count, out);
      case MULTIPLY ->
          (values, count, out) -> LongArithmetic.multiply(values, constant, count, out);
      case DIVIDE -> (values, count, out) -> LongArithmetic.divide(values, constant, count, out);
      case MODULO -> (values, count, out) -> LongArithmetic.remainder(values, constant, count, out);
    };
  }

  private static void wrapping(
      Operator operator, long[] left, long[] right, int count, long[] out) {
    switch (operator) {
      case ADD -> LongArithmetic.add(left, right, count, out);
      case SUBTRACT -> LongArithmetic.subtract(left, right, count, out);
      case MULTIPLY -> LongArithmetic.multiply(left, right, count, out);
      case DIVIDE, MODULO -> throw new AssertionError("a divisor must be checked for zero");
    }
  }

  private static boolean divides(Operator operator) {
    return operator == Operator.DIVIDE || operator == Operator.MODULO;
  }

  @Override
  public void apply(Vector[] arguments, int count, Vector out) {
    Vector left = arguments[0];
    Vector right = arguments[1];
    if (isSafe(left, right, count)) {
      wrapping(operator, left.values(), right.values(), count, out.values());
      return;
    }
    for (int row = 0; row < count; row++) {
      if (!out.isNull(row)) {
        computeRow(
            left.highAt(row),
            left.values()[row],
            right.highAt(row),
            right.values()[row],
            row,
            count,
            out);
      }
    }
  }

  private boolean isSafe(Vector left, Vector right, int count) {
    if (safeBits < 0 || left.high() != null || right.high() != null) {
      return false;
    }
    int leftBits = LongArithmetic.magnitudeBits(left.values(), count);
    int rightBits = LongArithmetic.magnitudeBits(right.values(), count);
    return (operator == Operator.MULTIPLY
            ? leftBits + rightBits
            : Math.max(leftBits, rightBits) + 1)
        <= safeBits;
  }

  private void computeRow(
      long leftHigh, long left, long rightHigh, long right, int row, int count, Vector out) {
    boolean narrow = Int128.fitsLong(leftHigh, left) && Int128.fitsLong(rightHigh, right);
    if (divides(operator) && right == 0 && rightHigh == 0) {
      throw divisionByZero();
    }
    long low;
    long high;
    if (operator == Operator.ADD) {
      low = left + right;
      high = Int128.addHigh(leftHigh, left, rightHigh, right);
    } else if (operator == Operator.SUBTRACT) {
      low = left - right;
      high = Int128.subtractHigh(leftHigh, left, rightHigh, right);
    } else if (narrow && operator == Operator.MULTIPLY) {
      low = left * right;
      high = Math.multiplyHigh(left, right);
    } else if (narrow && left != Long.MIN_VALUE) {
      low = operator == Operator.DIVIDE ? left / right : left % right;
      high = low >> 63;
    } else {
      BigInteger result =
          computeBig(Int128.toBigInteger(leftHigh, left), Int128.toBigInteger(rightHigh, right));
      low = result.longValue();
      high = Int128.high(result);
    }
    if (limits == null
        ? !Int128.fitsPrecision(high, low, type.precision())
        : !Int128.fitsLong(high, low) || low < limits.min() || low > limits.max()) {
      if (overflow == Overflow.ERROR) {
        throw outOfRange(type);
      }
      if (overflow == Overflow.NULL) {
        out.writableNulls(count)[row] = true;
        return;
      }
      BigInteger saturated = high < 0 ? SATURATED.negate() : SATURATED;
      low = saturated.longValue();
      high = Int128.high(saturated);
    }
    out.values()[row] = low;
    if (out.high() != null || !Int128.fitsLong(high, low)) {
      out.writableHigh(count)[row] = high;
    }
  }

  private BigInteger computeBig(BigInteger left, BigInteger right) {
    BigInteger result =
        operator == Operator.MULTIPLY
            ? left.multiply(right)
            : operator == Operator.DIVIDE ? left.divide(right) : left.remainder(right);
    // Cut down to what 128 bits hold and no type does, so that the caller sees the overflow.
    return result.min(SATURATED).max(SATURATED.negate());
  }
}
