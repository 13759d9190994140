package dev.dovetail.exec.operator.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.order.OrderKey;
import dev.dovetail.exec.order.RandomRows;
import dev.dovetail.exec.order.RowSorter;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SortLimitsTest {
  private static final Layout LAYOUT = RandomRows.layout(List.of(SqlType.BIGINT));
  private static final int COUNT = 100_000;
  private static final Rows ROWS =
      new Rows(List.of(new Vector(new Random(1).longs(COUNT).toArray(), null, null, null)), COUNT);
  private static final List<OrderKey> KEYS =
      OrderKey.resolve(List.of(new SortKey(LAYOUT.columns().getFirst(), false, false)), LAYOUT);

  @Test
  void workingSpaceCountsAgainstTheLimitAndIsReturned() {
    MemoryPool pool = new MemoryPool(10L * COUNT);
    assertThatThrownBy(() -> sort(Settings.DEFAULT, new Cancellation(), pool.open("the sort")))
        .hasMessageContaining("memory_limit");

    MemoryPool ample = new MemoryPool(30L * COUNT);
    sort(Settings.DEFAULT, new Cancellation(), ample.open("the sort"));
    assertThat(ample.used()).isEqualTo((Integer.BYTES + 1L) * COUNT);
  }

  @Test
  void bothPathsNoticeCancellation() {
    Cancellation cancellation = new Cancellation();
    cancellation.cancel("stopped");
    for (String fastPaths : List.of("true", "false")) {
      assertThatThrownBy(() ->
              sort(
                  Settings.DEFAULT.with("fast_paths", fastPaths),
                  cancellation,
                  MemoryAccount.unlimited()))
          .hasMessage("stopped");
    }
  }

  private static void sort(Settings settings, Cancellation cancellation, MemoryAccount memory) {
    RowSorter.sort(ROWS, KEYS, 0, settings, new Workers(2, cancellation), memory);
  }
}
