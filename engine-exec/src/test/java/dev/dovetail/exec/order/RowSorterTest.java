package dev.dovetail.exec.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowSorterTest {
  @Test
  void radixSortAgreesWithComparisonSortOnShortInputs() {
    for (int seed = 0; seed < 400; seed++) {
      Random random = new Random(seed);
      check(random, RandomRows.TYPES, random.nextInt(1 << random.nextInt(12)));
    }
  }

  @Test
  void radixSortAgreesWithComparisonSortWhenThreadsShareRuns() {
    check(new Random(1), List.of(SqlType.BOOLEAN, SqlType.DOUBLE), 300_000);
    check(new Random(2), List.of(SqlType.VARCHAR), 250_000);
    check(new Random(3), List.of(SqlType.BIGINT, SqlType.INTEGER), 300_000);
  }

  /** The rows are in order, until one late row cuts the common prefix short. */
  @ParameterizedTest
  @ValueSource(ints = {1, 30})
  void textInPagesWithALongCommonPrefixIsSorted(int rowsPerString) {
    StringPool pool = new StringPool(10_000, MemoryAccount.unlimited());
    long[] codes = new long[140_000];
    for (int row = 0; row < codes.length; row++) {
      codes[row] =
          row % rowsPerString == 0
              ? pool.add("a common prefix " + (1_000_000 + row))
              : codes[row - 1];
    }
    Rows rows = new Rows(List.of(new Vector(codes, null, null, pool)), codes.length);
    for (String odd : List.of("a common prefix 1139998", "a comma")) {
      codes[codes.length - 2] = pool.add(odd);
      check(rows, List.of(new OrderKey(0, ValueOrder.TEXT, false, false)), 0);
    }
  }

  private static void check(Random random, List<SqlType> types, int count) {
    Layout layout = RandomRows.layout(types);
    Rows rows = RandomRows.rows(types, count, random);
    List<OrderKey> keys = OrderKey.resolve(RandomRows.keys(layout, random), layout);
    int major = random.nextInt(keys.size() + 1);
    check(rows, keys, major);
  }

  private static void check(Rows rows, List<OrderKey> keys, int major) {
    SortedRows general = sort(rows, keys, major, 1, false);
    for (int threads : new int[] {1, 4, 32}) {
      SortedRows fast = sort(rows, keys, major, threads, true);
      assertThat(Arrays.mismatch(fast.order(), general.order()))
          .as("order by %s", keys)
          .isEqualTo(-1);
      assertThat(Arrays.mismatch(fast.changes(), general.changes()))
          .as("changes of %s", keys)
          .isEqualTo(-1);
    }
  }

  private static SortedRows sort(
      Rows rows, List<OrderKey> keys, int major, int threads, boolean fastPaths) {
    OperatorContext context = RandomRows.context(threads, 2048, fastPaths);
    return RowSorter.sort(
        rows, keys, major, context.settings(), context.workers(), context.memory());
  }
}
