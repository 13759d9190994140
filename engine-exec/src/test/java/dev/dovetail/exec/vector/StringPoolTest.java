package dev.dovetail.exec.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StringPoolTest {
  private static final MemoryAccount MEMORY = MemoryAccount.unlimited();

  private static Map<Integer, String> fill(StringPool pool, int count, Random random) {
    Map<Integer, String> added = new HashMap<>();
    for (int i = 0; i < count; i++) {
      String text = random.nextInt(5) == 0 ? "" : i + "é".repeat(random.nextInt(100));
      assertThat(added.put(pool.add(text), text)).isNull();
    }
    return added;
  }

  private static void assertHolds(StringPool pool, Map<Integer, String> expected, int shift) {
    expected.forEach((code, text) -> {
      assertThat(pool.get(code + shift)).isEqualTo(text);
      assertThat(pool.bytes(code + shift).length - pool.end(code + shift))
          .isGreaterThanOrEqualTo(StringPool.PADDING);
    });
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 1000, 100_000})
  void stringsKeepTheirCodesAsPagesAreAdded(int pageBytes) {
    StringPool pool = new StringPool(pageBytes, MEMORY);
    assertHolds(pool, fill(pool, 5000, new Random(pageBytes)), 0);
    assertThat(pool.hasOnePage()).isFalse();
  }

  @Test
  void textWrittenInPlaceMovesToTheNewPage() {
    StringPool pool = new StringPool(128, MEMORY);
    int first = pool.add("first");
    for (int length = 0; length < 1000; length++) {
      pool.ensureRoom(1, length + 1);
      pool.lastPage()[pool.byteCount() + length] = 'x';
    }
    assertThat(pool.get(pool.commit(1000))).isEqualTo("x".repeat(1000));
    assertThat(pool.get(first)).isEqualTo("first");
  }

  @Test
  void copyingConsecutiveStringsFillsEachPage() {
    StringPool source = new StringPool(MEMORY);
    Map<Integer, String> expected = fill(source, 3000, new Random(1));
    long[] codes = new long[expected.size()];
    boolean[] nulls = new boolean[codes.length];
    for (int row = 0; row < codes.length; row++) {
      codes[row] = row;
      nulls[row] = row % 700 == 0;
    }
    MemoryAccount memory = MemoryAccount.unlimited();
    StringPool target = new StringPool(50_000, memory);
    target.addAndRecode(source, codes, nulls, 0, 1000);
    target.addAndRecode(source, codes, nulls, 1000, codes.length);
    for (int row = 0; row < codes.length; row++) {
      if (!nulls[row]) {
        assertThat(target.get((int) codes[row])).isEqualTo(expected.get(row));
      }
    }
    assertThat(memory.peak()).isLessThan(source.byteCount() * 3L / 2);
  }

  @Test
  void clearingReturnsTheLaterPages() {
    MemoryPool budget = new MemoryPool(Long.MAX_VALUE);
    StringPool pool = new StringPool(100_000, budget.open("test"));
    fill(pool, 5000, new Random(1));
    long full = budget.used();
    pool.clear();
    assertThat(budget.used()).isLessThan(full - 200_000);
    assertHolds(pool, fill(pool, 5000, new Random(1)), 0);
    assertThat(budget.used()).isEqualTo(full);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 1023, 1024, 1025})
  void concatenatedPoolsShareTheirPages(int count) {
    Random random = new Random(count);
    StringPool flat = new StringPool(MEMORY);
    StringPool paged = new StringPool(1000, MEMORY);
    Map<Integer, String> inFlat = fill(flat, count, random);
    Map<Integer, String> inPaged = fill(paged, 200, random);
    int[] inner = new int[2];
    StringPool both = StringPool.concatenate(List.of(flat.freeze(), paged.freeze()), inner, MEMORY);
    int[] outer = new int[2];
    StringPool all = StringPool.concatenate(List.of(both, flat), outer, MEMORY);
    assertHolds(all, inFlat, outer[0] + inner[0]);
    assertHolds(all, inPaged, outer[0] + inner[1]);
    assertHolds(all, inFlat, outer[1]);
    assertThat(all.bytes(outer[1])).isSameAs(flat.bytes(0));
  }
}
