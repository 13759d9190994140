package dev.dovetail.exec.operator.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dovetail.exec.kernel.Simd;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SimdMasksTest {
  private static final int WORDS = 9;

  @Test
  void eachLoopAgreesWithItsScalarTwin() {
    assumeTrue(Simd.isAvailable() && SimdMasks.suitsThisProcessor());
    Random random = new Random(3);
    for (int round = 0; round < 90; round++) {
      MemorySegment left = MemorySegment.ofArray(random.longs(40 * WORDS).toArray());
      MemorySegment right = MemorySegment.ofArray(random.longs(40 * WORDS).toArray());
      int width = 1 << round % 3;
      long[] bounds = random.longs(2).map(value -> value >> 64 - 8 * width).sorted().toArray();
      int from = random.nextInt(100);
      long[] scalar = random.longs(WORDS).toArray();
      long[] vector = scalar.clone();

      NarrowComparisons.betweenByWords(left, width, bounds[0], bounds[1], from, WORDS, scalar);
      SimdMasks.between(left, width, bounds[0], bounds[1], from, WORDS, vector);
      assertThat(vector).isEqualTo(scalar);

      NarrowComparisons.atLeastByWords(left, right, 2, -(round % 2), from, WORDS, scalar);
      SimdMasks.shortsAtLeast(left, right, -(round % 2), from, WORDS, vector);
      assertThat(vector).isEqualTo(scalar);

      int[] expected = new int[64 * WORDS + RowMasks.OVERRUN];
      int[] actual = expected.clone();
      assertThat(Arrays.copyOf(actual, SimdMasks.list(vector, from, WORDS, actual)))
          .isEqualTo(Arrays.copyOf(expected, RowMasks.listByBits(scalar, from, WORDS, expected)));
    }
  }
}
