package dev.dovetail.exec.operator.scan;

import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.LE;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.NE;
import static jdk.incubator.vector.VectorOperators.UGE;
import static jdk.incubator.vector.VectorOperators.UMIN;

import dev.dovetail.exec.hash.KeyBitmap;
import dev.dovetail.exec.kernel.SimdGate;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorSpecies;

/**
 * Vector API versions of the loops in {@link NarrowComparisons} and {@link RowMasks}, for whole
 * words of 64 rows. Use them only once {@link RowMasks#SIMD} says so. Each width has its own loop
 * because the compiler emits vector instructions only where the species is a constant.
 */
final class SimdMasks {
  private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Short> SHORTS = ShortVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
  private static final ByteOrder ORDER = ByteOrder.nativeOrder();
  private static final IntVector LANE_NUMBERS = IntVector.zero(INTS).addIndex(1);

  private SimdMasks() {}

  /**
   * Whether a vector is wide enough to beat the scalar loops, and no wider than a word has bits.
   */
  static boolean suitsThisProcessor() {
    return BYTES.length() >= 32 && BYTES.length() <= Long.SIZE;
  }

  /** Each loop on made-up rows. */
  static List<SimdGate.Exercise> exercises() {
    if (!suitsThisProcessor()) {
      return List.of();
    }
    int words = 2;
    long[] mask = new long[words];
    int[] list = new int[words * Long.SIZE + RowMasks.OVERRUN];
    // The kind of segment that stored columns have; any other would be compiled for instead.
    MemorySegment data =
        MemorySegment.ofBuffer(ByteBuffer.allocateDirect(words * Long.SIZE * Integer.BYTES));
    // One word ascends and one is scattered, so that both ways of looking up are compiled.
    int[] keys =
        IntStream.range(0, words * Long.SIZE)
            .map(row -> row < Long.SIZE ? row : row * 613 % 5000)
            .toArray();
    int[] bitmap = new int[4096 / Integer.SIZE + 1 + KeyBitmap.PADDING_WORDS];
    return List.of(
        rows -> inBitmap(keys, rows ? words : 0, bitmap, 0, 4096, list, mask, 0),
        rows -> between(data, 1, -1, 1, 0, rows ? words : 0, mask),
        rows -> between(data, 2, -1, 1, 0, rows ? words : 0, mask),
        rows -> between(data, 4, -1, 1, 0, rows ? words : 0, mask),
        rows -> shortsAtLeast(data, data, 0, 0, rows ? words : 0, mask),
        rows -> list(mask, 0, rows ? words : 0, list));
  }

  static void between(
      MemorySegment data, int width, long low, long high, int from, int words, long[] mask) {
    switch (width) {
      case 1 -> betweenBytes(data, (byte) low, (byte) high, from, words, mask);
      case 2 -> betweenShorts(data, (short) low, (short) high, from, words, mask);
      default -> betweenInts(data, (int) low, (int) high, from, words, mask);
    }
  }

  private static void betweenBytes(
      MemorySegment data, byte low, byte high, long from, int words, long[] mask) {
    for (int word = 0; word < words; word++) {
      long bits = 0;
      for (int lane = 0; lane < Long.SIZE; lane += BYTES.length()) {
        ByteVector values =
            ByteVector.fromMemorySegment(BYTES, data, from + 64L * word + lane, ORDER);
        bits |= values.compare(GE, low).and(values.compare(LE, high)).toLong() << lane;
      }
      mask[word] &= bits;
    }
  }

  private static void betweenShorts(
      MemorySegment data, short low, short high, long from, int words, long[] mask) {
    for (int word = 0; word < words; word++) {
      long bits = 0;
      for (int lane = 0; lane < Long.SIZE; lane += SHORTS.length()) {
        ShortVector values =
            ShortVector.fromMemorySegment(SHORTS, data, 2 * (from + 64L * word + lane), ORDER);
        bits |= values.compare(GE, low).and(values.compare(LE, high)).toLong() << lane;
      }
      mask[word] &= bits;
    }
  }

  private static void betweenInts(
      MemorySegment data, int low, int high, long from, int words, long[] mask) {
    for (int word = 0; word < words; word++) {
      long bits = 0;
      for (int lane = 0; lane < Long.SIZE; lane += INTS.length()) {
        IntVector values =
            IntVector.fromMemorySegment(INTS, data, 4 * (from + 64L * word + lane), ORDER);
        bits |= values.compare(GE, low).and(values.compare(LE, high)).toLong() << lane;
      }
      mask[word] &= bits;
    }
  }

  /** For two columns of 2 bytes, the width of most dates. */
  static void shortsAtLeast(
      MemorySegment left, MemorySegment right, long flip, long from, int words, long[] mask) {
    for (int word = 0; word < words; word++) {
      long bits = 0;
      for (int lane = 0; lane < Long.SIZE; lane += SHORTS.length()) {
        long at = 2 * (from + 64L * word + lane);
        bits |=
            ShortVector.fromMemorySegment(SHORTS, left, at, ORDER)
                    .compare(GE, ShortVector.fromMemorySegment(SHORTS, right, at, ORDER))
                    .toLong()
                << lane;
      }
      mask[word] &= bits ^ flip;
    }
  }

  /**
   * Keeps the rows whose value's bit is set in a bitmap that starts at {@code min}, and whose bit
   * {@code outside} is clear. Values that ascend, or come from a small range, fall within one
   * vector of the bitmap, which a permutation looks up; only scattered ones need a gather, which is
   * slow.
   */
  static void inBitmap(
      int[] values,
      int words,
      int[] bitmap,
      int min,
      int outside,
      int[] scratch,
      long[] mask,
      int firstWord) {
    int lastWindow = Math.max(0, (outside >>> 5) - INTS.length() + 1);
    for (int word = 0; word < words; word++) {
      long bits = 0;
      for (int lane = 0; lane < Long.SIZE; lane += INTS.length()) {
        IntVector bit =
            IntVector.fromArray(INTS, values, 64 * word + lane).sub(min).lanewise(UMIN, outside);
        IntVector index = bit.lanewise(LSHR, 5);
        int window = Math.min((values[64 * word + lane] - min) >>> 5, lastWindow);
        IntVector inWindow = index.sub(window);
        IntVector found;
        if (inWindow.compare(UGE, INTS.length()).anyTrue()) {
          index.intoArray(scratch, 0);
          found = IntVector.fromArray(INTS, bitmap, 0, scratch, 0);
        } else {
          found = inWindow.selectFrom(IntVector.fromArray(INTS, bitmap, window));
        }
        bits |= found.lanewise(LSHR, bit).and(1).compare(NE, 0).toLong() << lane;
      }
      mask[firstWord + word] &= bits;
    }
  }

  /** {@link #list} takes a step for each vector of rows, and the scalar loop one for each bit. */
  static boolean listsFaster(int set, int rows) {
    return set * INTS.length() > 2 * rows;
  }

  static int list(long[] mask, int first, int words, int[] out) {
    int count = 0;
    for (int word = 0; word < words; word++) {
      for (int lane = 0; lane < Long.SIZE; lane += INTS.length()) {
        long bits = mask[word] >>> lane & (1L << INTS.length()) - 1;
        LANE_NUMBERS
            .add(first + 64 * word + lane)
            .compress(VectorMask.fromLong(INTS, bits))
            .intoArray(out, count);
        count += Long.bitCount(bits);
      }
    }
    return count;
  }
}
