package dev.dovetail.exec.kernel;

import dev.dovetail.core.error.Cancellation;

/**
 * Finds a needle among bytes. It tests many starting positions at once for the needle's first,
 * middle and last byte, and compares the whole only where all three agree (after Wojciech Muła's
 * "SIMD-friendly algorithms for substring searching").
 *
 * <p>The array must be readable for 64 bytes past the range searched, as a string pool's is.
 */
public final class ByteSearch {
  /** Below this many bytes, a vector's set-up costs more than it saves. */
  private static final int LEAST_FOR_SIMD = 256;

  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long SIGNS = 0x8080_8080_8080_8080L;

  // Not a method reference, which would load the class where the Vector API is absent.
  private static final SimdGate SIMD = new SimdGate(200_000_000, () -> SimdByteSearch.exercises());

  private ByteSearch() {}

  /** Where the needle first lies wholly within {@code [from, to)}, or -1. */
  public static int indexOf(
      byte[] bytes, int from, int to, byte[] needle, Cancellation cancellation) {
    if (needle.length == 0) {
      return from;
    }
    if (to - from < LEAST_FOR_SIMD) {
      return indexOfByWords(bytes, from, to, needle, cancellation);
    }
    if (SIMD.isOpen()) {
      return SimdByteSearch.indexOf(bytes, from, to, needle, cancellation);
    }
    int found = indexOfByWords(bytes, from, to, needle, cancellation);
    SIMD.countScalarWork((found < 0 ? to : found) - from);
    return found;
  }

  /** The scalar version, which tests eight positions in a long. */
  static int indexOfByWords(
      byte[] bytes, int from, int to, byte[] needle, Cancellation cancellation) {
    int last = needle.length - 1;
    int middle = last / 2;
    long firsts = ONES * (needle[0] & 0xFF);
    long middles = ONES * (needle[middle] & 0xFF);
    long lasts = ONES * (needle[last] & 0xFF);
    int limit = to - last;
    for (int block = from; block < limit; block += Long.BYTES) {
      long differences =
          (Utf8.word(bytes, block) ^ firsts)
              | (Utf8.word(bytes, block + middle) ^ middles)
              | (Utf8.word(bytes, block + last) ^ lasts);
      // Marks every zero byte, and through borrows a few others, which the comparison weeds out.
      for (long hits = (differences - ONES) & ~differences & SIGNS; hits != 0; hits &= hits - 1) {
        int start = block + Long.numberOfTrailingZeros(hits) / Byte.SIZE;
        if (start < limit && isAt(bytes, start, needle, cancellation)) {
          return start;
        }
      }
    }
    return -1;
  }

  public static boolean isAt(byte[] bytes, int start, byte[] needle, Cancellation cancellation) {
    // A long needle can nearly match at every position, which makes one value slow.
    cancellation.check();
    for (int i = 0; i < needle.length; i++) {
      if (bytes[start + i] != needle[i]) {
        return false;
      }
    }
    return true;
  }
}
