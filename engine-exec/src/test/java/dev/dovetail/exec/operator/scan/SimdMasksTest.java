package dev.dovetail.exec.operator.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.hash.KeyBitmap;
import dev.dovetail.exec.hash.KeyCodes;
import dev.dovetail.exec.kernel.Simd;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SimdMasksTest {
  private static final int WORDS = 9;

  @Test
  void eachLoopAgreesWithItsScalarTwin() {
    assumeTrue(Simd.isAvailable() && SimdMasks.suitsThisProcessor());
    Random random = new Random(3);
    for (int round = 0; round < 90; round++) {
      MemorySegment left =
          Arena.ofAuto().allocateFrom(ValueLayout.JAVA_LONG, random.longs(40 * WORDS).toArray());
      MemorySegment right =
          Arena.ofAuto().allocateFrom(ValueLayout.JAVA_LONG, random.longs(40 * WORDS).toArray());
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

      int min = random.nextInt(-1000, 1000);
      KeyBitmap keys =
          KeyBitmap.of(
              new KeyCodes(
                  random.longs(10 * round, min, min + 40L * round + 1).toArray(),
                  null,
                  10 * round,
                  new ColumnStatistics.Range(min, min + 40L * round),
                  false),
              new Workers(1, new Cancellation()),
              MemoryAccount.unlimited());
      int[] values = random.ints(64 * WORDS, min - 100, min + 40 * round + 100).toArray();
      Arrays.sort(values, 0, 300);
      int[] positions = new int[values.length];
      long[] members = new long[WORDS];
      for (int i =
              keys.select(Arrays.stream(values).asLongStream().toArray(), values.length, positions)
                  - 1;
          i >= 0;
          i--) {
        members[positions[i] / 64] |= 1L << positions[i];
      }
      long[] mask = LongStream.generate(() -> -1L).limit(WORDS).toArray();
      SimdMasks.inBitmap(values, WORDS, keys.words(), min, 40 * round + 1, new int[64], mask, 0);
      assertThat(mask).isEqualTo(members);

      int[] expected = new int[64 * WORDS + RowMasks.OVERRUN];
      int[] actual = expected.clone();
      assertThat(Arrays.copyOf(actual, SimdMasks.list(vector, from, WORDS, actual)))
          .isEqualTo(Arrays.copyOf(expected, RowMasks.listByBits(scalar, from, WORDS, expected)));
    }
  }
}
