package dev.dovetail.exec.kernel;

import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * Divides exact numbers, and gives the double nearest to the true quotient. Converting both to
 * doubles first would round three times, and make 0.3 / 0.1 a little less than 3.
 */
public final class Quotients {
  /** Integers up to this size are exact as doubles, and IEEE division rounds only once. */
  private static final long EXACT_IN_DOUBLE = 1L << 53;

  /** A double's 53 bits, and enough further ones to round by. */
  private static final int QUOTIENT_BITS = 56;

  private Quotients() {}

  /** The divisor must not be zero, here and in the other overloads. */
  public static double nearest(BigDecimal dividend, BigDecimal divisor) {
    int scale = Math.max(dividend.scale(), divisor.scale());
    return nearest(
        dividend.movePointRight(scale).toBigInteger(),
        divisor.movePointRight(scale).toBigInteger());
  }

  /** The quotient of two decimals, each given as its unscaled value and its scale. */
  public static double nearest(long dividend, int dividendScale, long divisor, int divisorScale) {
    // The product is exact if it is below the limit, and is never rounded to below it.
    double top = dividend * Int128.doublePowerOfTen(Math.max(0, divisorScale - dividendScale));
    double bottom = divisor * Int128.doublePowerOfTen(Math.max(0, dividendScale - divisorScale));
    if (Math.abs(top) < EXACT_IN_DOUBLE && Math.abs(bottom) < EXACT_IN_DOUBLE) {
      // Exact numbers have no negative zero, and adding zero removes it.
      return top / bottom + 0.0;
    }
    return nearestOfLarge(dividend, dividendScale, divisor, divisorScale);
  }

  private static double nearestOfLarge(
      long dividend, int dividendScale, long divisor, int divisorScale) {
    long bottom = divisor;
    int shift = dividendScale - divisorScale;
    for (; shift < 0 && bottom % 10 == 0; shift++) {
      bottom /= 10;
    }
    if (shift >= 0
        && Math.abs(bottom * Int128.doublePowerOfTen(shift)) < EXACT_IN_DOUBLE
        && dividend != Long.MIN_VALUE) {
      double size = longDivision(Math.abs(dividend), Math.abs(bottom) * Int128.powerOfTen(shift));
      return (dividend ^ bottom) < 0 ? -size : size;
    }
    return nearest(
        BigDecimal.valueOf(dividend, dividendScale), BigDecimal.valueOf(divisor, divisorScale));
  }

  /** For a small divisor, as in {@code nanoseconds / 1000.0}. It finds many bits at each step. */
  private static double longDivision(long dividend, long divisor) {
    long quotient = dividend / divisor;
    long remainder = dividend % divisor;
    int shift = 0;
    while (remainder != 0 && quotient < 1L << QUOTIENT_BITS) {
      int bits = Long.numberOfLeadingZeros(quotient | divisor) - 1;
      quotient = (quotient << bits) + (remainder << bits) / divisor;
      remainder = (remainder << bits) % divisor;
      shift += bits;
    }
    return Math.scalb((double) (quotient | Long.signum(remainder)), -shift);
  }

  private static double nearest(BigInteger dividend, BigInteger divisor) {
    BigInteger top = dividend.abs();
    BigInteger bottom = divisor.abs();
    int shift = QUOTIENT_BITS + bottom.bitLength() - top.bitLength();
    BigInteger[] quotientAndRemainder =
        top.shiftLeft(Math.max(0, shift)).divideAndRemainder(bottom.shiftLeft(Math.max(0, -shift)));
    // A remainder sets the lowest bit, so that a quotient just past a tie does not look like one.
    long bits = quotientAndRemainder[0].longValue() | quotientAndRemainder[1].signum();
    return Math.scalb((double) (bits * dividend.signum() * divisor.signum()), -shift);
  }
}
