package dev.dovetail.exec.accumulate;

import dev.dovetail.exec.memory.MemoryAccount;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A sum of doubles, or of their products, that is never rounded: a binary fixed-point number with
 * as many digits as its terms need (Kulisch's long accumulator).
 *
 * <pre>
 *   value = digits[0] * B^lowest + digits[1] * B^(lowest + 1) + ...        where B = 2^32
 * </pre>
 *
 * <p>A digit is a signed long, and so has room for many additions before it must carry.
 */
final class Superaccumulator {
  private static final int DIGIT_BITS = 32;
  private static final long LARGEST_DIGIT = 1L << 61;
  private static final int FRACTION_BITS = 52;
  private static final int OBJECT_BYTES = 64;

  private final MemoryAccount memory;
  private long[] digits = {};
  private int lowest;

  /** The sum of the infinities and NaNs, which does not depend on their order; 0 if none came. */
  private double nonFinite;

  Superaccumulator(MemoryAccount memory) {
    memory.reserve(OBJECT_BYTES);
    this.memory = memory;
  }

  void clear() {
    Arrays.fill(digits, 0);
    nonFinite = 0;
  }

  /** Adds {@code term * 2^scale}. */
  void add(double term, int scale) {
    if (!Double.isFinite(term)) {
      nonFinite += term;
    } else if (term != 0) {
      long bits = Double.doubleToRawLongBits(term);
      int exponent = Math.getExponent(term);
      long leadingOne = exponent < Double.MIN_EXPONENT ? 0 : 1L << FRACTION_BITS;
      long magnitude = leadingOne | (bits & ((1L << FRACTION_BITS) - 1));
      addInteger(
          bits < 0 ? -magnitude : magnitude,
          Math.max(exponent, Double.MIN_EXPONENT) - FRACTION_BITS + scale);
    }
  }

  void add(Superaccumulator other) {
    nonFinite += other.nonFinite;
    for (int i = 0; i < other.digits.length; i++) {
      addToDigit(other.lowest + i, other.digits[i]);
    }
  }

  int serializedSize() {
    return Double.BYTES + Integer.BYTES + Long.BYTES * digits.length;
  }

  void serialize(ByteBuffer bytes) {
    bytes.putDouble(nonFinite).putInt(lowest).asLongBuffer().put(digits);
  }

  /** Adds the number that fills the rest of the buffer. */
  void addSerialized(ByteBuffer bytes) {
    nonFinite += bytes.getDouble();
    for (int place = bytes.getInt(); bytes.hasRemaining(); place++) {
      addToDigit(place, bytes.getLong());
    }
  }

  /** Adds {@code sign * left * right}. If either is not finite, the sum becomes NaN. */
  void addProduct(int sign, Superaccumulator left, Superaccumulator right) {
    nonFinite += 0 * left.nonFinite * right.nonFinite;
    left.normalize();
    right.normalize();
    for (int i = 0; i < left.digits.length; i++) {
      long factor = sign * left.digits[i];
      for (int j = 0; factor != 0 && j < right.digits.length; j++) {
        addToDigit(left.lowest + i + right.lowest + j, factor * right.digits[j]);
      }
    }
  }

  /** The value, rounded to the nearest number that has a double's 53 bits. */
  ScaledDouble round() {
    if (nonFinite != 0) {
      // Which of the many NaNs an operation gives does depend on the order.
      return new ScaledDouble(Double.isNaN(nonFinite) ? Double.NaN : nonFinite, 0);
    }
    normalize();
    int next = digits.length - 1;
    long leading = 0;
    while (next >= 0 && Math.abs(leading) < 1L << 29) {
      leading = (leading << DIGIT_BITS) + digits[next--];
    }
    int exponent = DIGIT_BITS * (lowest + next + 1);
    if (next < 0) {
      return new ScaledDouble((double) leading, exponent);
    }
    // Part of one more digit fills the leading bits up to 62. Of all that lies below them, only the
    // sign can matter: it decides what would otherwise be a tie.
    int taken = Long.numberOfLeadingZeros(Math.abs(leading)) - 2;
    leading = (leading << taken) + (digits[next] >> (DIGIT_BITS - taken));
    long rest = digits[next] & ((1L << (DIGIT_BITS - taken)) - 1);
    while (rest == 0 && next > 0) {
      rest = digits[--next];
    }
    return new ScaledDouble((double) (2 * leading + Long.signum(rest)), exponent - taken - 1);
  }

  private void addInteger(long value, int exponent) {
    int place = Math.floorDiv(exponent, DIGIT_BITS);
    int shift = Math.floorMod(exponent, DIGIT_BITS);
    addToDigit(place, (value << shift) & 0xFFFF_FFFFL);
    addToDigit(place + 1, value >> (DIGIT_BITS - shift));
  }

  /** The amount may be as large as 2^62. */
  private void addToDigit(int place, long amount) {
    if (amount == 0) {
      return;
    }
    if (place < lowest || place >= lowest + digits.length) {
      extendTo(place);
    }
    digits[place - lowest] += amount;
    if (Math.abs(digits[place - lowest]) > LARGEST_DIGIT) {
      carry(place - lowest);
    }
  }

  /** Brings every digit into the range of an int, so that two can be multiplied. */
  private void normalize() {
    for (int i = 0; i < digits.length; i++) {
      carry(i);
    }
  }

  private void carry(int index) {
    long digit = digits[index];
    int kept = (int) digit;
    digits[index] = kept;
    addToDigit(lowest + index + 1, (digit - kept) >> DIGIT_BITS);
  }

  private void extendTo(int place) {
    lowest = digits.length == 0 ? place : lowest;
    int from = Math.min(lowest, place);
    long[] longer = new long[Math.max(lowest + digits.length, place + 2) - from];
    memory.reserve((long) Long.BYTES * (longer.length - digits.length));
    System.arraycopy(digits, 0, longer, lowest - from, digits.length);
    digits = longer;
    lowest = from;
  }
}
