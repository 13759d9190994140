package dev.dovetail.exec.scan;

import dev.dovetail.exec.vector.Doubles;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Bounds on text or on floating-point numbers, as keys that compare by their unsigned bytes. The
 * key of a text is its UTF-8.
 *
 * @param max may have been cut short, so it also admits the keys that start with it
 * @param mayHaveNaN whether some values may be NaN, which files leave out of their bounds and SQL
 *     puts above all numbers
 */
public record KeyBounds(byte[] min, byte[] max, boolean mayHaveNaN) {
  public static byte[] keyOf(double number) {
    long sortable = Doubles.sortable(Double.doubleToLongBits(number));
    return ByteBuffer.allocate(Long.BYTES).putLong(sortable ^ Long.MIN_VALUE).array();
  }

  /** Whether a value may lie from {@code low} to {@code high}. A null end is open. */
  public boolean overlaps(byte @Nullable [] low, byte @Nullable [] high) {
    if (high == null && mayHaveNaN) {
      return true;
    }
    return (high == null || Arrays.compareUnsigned(min, high) <= 0)
        && (low == null
            || Arrays.compareUnsigned(low, 0, Math.min(low.length, max.length), max, 0, max.length)
                <= 0);
  }

  KeyBounds union(KeyBounds other) {
    // If one maximum starts with the other, the shorter admits more.
    int differsAt = Arrays.mismatch(max, other.max);
    boolean ownIsHigher =
        differsAt == Math.min(max.length, other.max.length)
            ? max.length < other.max.length
            : Arrays.compareUnsigned(max, other.max) > 0;
    return new KeyBounds(
        Arrays.compareUnsigned(min, other.min) < 0 ? min : other.min,
        ownIsHigher ? max : other.max,
        mayHaveNaN || other.mayHaveNaN);
  }
}
