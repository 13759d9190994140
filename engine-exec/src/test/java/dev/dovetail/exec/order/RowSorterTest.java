package dev.dovetail.exec.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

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

  private static void check(Random random, List<SqlType> types, int count) {
    Layout layout = RandomRows.layout(types);
    Rows rows = RandomRows.rows(types, count, random);
    List<OrderKey> keys = OrderKey.resolve(RandomRows.keys(layout, random), layout);
    int major = random.nextInt(keys.size() + 1);
    SortedRows fast = sort(rows, keys, major, true);
    SortedRows general = sort(rows, keys, major, false);
    assertThat(Arrays.mismatch(fast.order(), general.order()))
        .as("order by %s", keys)
        .isEqualTo(-1);
    assertThat(Arrays.mismatch(fast.changes(), general.changes()))
        .as("changes of %s", keys)
        .isEqualTo(-1);
  }

  private static SortedRows sort(Rows rows, List<OrderKey> keys, int major, boolean fastPaths) {
    OperatorContext context = RandomRows.context(3, 2048, fastPaths);
    return RowSorter.sort(
        rows, keys, major, context.settings(), context.workers(), context.memory());
  }
}
