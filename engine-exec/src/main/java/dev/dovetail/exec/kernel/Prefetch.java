package dev.dovetail.exec.kernel;

/**
 * Brings scattered elements of a large array into the cache, ahead of the loop that uses them. A
 * processor looks only a few hundred instructions ahead, so the shorter a loop is, the more of its
 * cache misses overlap. Java has no prefetch instruction, so these loops just read.
 */
public final class Prefetch {
  /** An array of so many 8-byte elements stays in the second-level cache. */
  public static final int CACHED_ELEMENTS = 1 << 16;

  /** Only written, so that the compiler keeps the reads. */
  @SuppressWarnings("unused")
  private static long seen;

  private Prefetch() {}

  /** Reads {@code array[position * stride]} for each position. A negative one stands for 0. */
  public static void of(long[] array, int stride, int[] positions, int count) {
    if (array.length > CACHED_ELEMENTS) {
      long bits = 0;
      for (int i = 0; i < count; i++) {
        bits |= array[(positions[i] & ~positions[i] >> 31) * stride];
      }
      seen = bits;
    }
  }

  /** Reads {@code array[position * stride + offset]} for each position. */
  public static void of(double[] array, int stride, int offset, int[] positions, int count) {
    if (array.length > CACHED_ELEMENTS) {
      long bits = 0;
      for (int i = 0; i < count; i++) {
        bits |= Double.doubleToRawLongBits(array[positions[i] * stride + offset]);
      }
      seen = bits;
    }
  }
}
