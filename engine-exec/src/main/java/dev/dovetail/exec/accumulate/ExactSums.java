package dev.dovetail.exec.accumulate;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.kernel.Int128;
import dev.dovetail.exec.kernel.Quotients;
import dev.dovetail.exec.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * Arithmetic on a sum kept as {@code low + carry * 2^64}, both halves signed. Unlike two's
 * complement, this form leaves the carry at zero for every sum that fits in a long.
 */
public final class ExactSums {
  private static final BigInteger DECIMAL_LIMIT = BigInteger.TEN.pow(SqlType.MAX_PRECISION);
  private static final long SAFE_CARRY = DECIMAL_LIMIT.shiftRight(64).longValue() - 1;

  private ExactSums() {}

  /** Whether {@code a + b} wraps round, in which case the carry moves by the sign of either. */
  public static boolean overflows(long a, long b) {
    long sum = a + b;
    return ((a ^ sum) & (b ^ sum)) < 0;
  }

  /** The carry of a vector's value in this form. */
  public static long carryOf(Vector vector, int row) {
    return vector.highAt(row) - (vector.values()[row] >> 63);
  }

  /** The double nearest to a sum of this decimal scale divided by its number of terms. */
  public static double average(long low, long carry, int scale, long terms) {
    if (carry == 0 && scale <= SqlType.LONG_PRECISION) {
      double divisor = (double) terms * Int128.powerOfTen(scale);
      // Integers below 2^53 are exact as doubles, so the division is the only rounding.
      if (divisor < 0x1p53 && Math.abs((double) low) < 0x1p53) {
        return low / divisor;
      }
    }
    return Quotients.nearest(
        new BigDecimal(toBigInteger(low, carry), scale), BigDecimal.valueOf(terms));
  }

  /** Gives a row of {@code out}, whose low half is written, the upper half it needs. */
  public static void widen(Vector out, int row, int count, long carry, SqlType type) {
    if (carry == 0 && out.high() == null) {
      return;
    }
    long low = out.values()[row];
    if (type.isInteger()
        || ((carry > SAFE_CARRY || carry < -SAFE_CARRY) && hasTooManyDigits(low, carry))) {
      throw outOfRange(type);
    }
    out.writableHigh(count)[row] = carry + (low >> 63);
  }

  public static SqlException outOfRange(SqlType type) {
    return new SqlException(ErrorCode.OUT_OF_RANGE, "sum is out of range for " + type);
  }

  private static boolean hasTooManyDigits(long low, long carry) {
    return toBigInteger(low, carry).abs().compareTo(DECIMAL_LIMIT) >= 0;
  }

  private static BigInteger toBigInteger(long low, long carry) {
    return BigInteger.valueOf(carry).shiftLeft(64).add(BigInteger.valueOf(low));
  }
}
