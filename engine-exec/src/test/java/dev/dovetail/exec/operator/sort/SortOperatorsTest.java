package dev.dovetail.exec.operator.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.plan.Limit;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.order.RandomRows;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SortOperatorsTest {
  private static final List<SqlType> TYPES = RandomRows.TYPES;
  private static final Layout LAYOUT = RandomRows.layout(TYPES);

  @Test
  void resultsEqualAStableSortAndASlice() {
    for (int seed = 0; seed < 150; seed++) {
      Random random = new Random(seed);
      Rows rows = RandomRows.rows(TYPES, random.nextInt(1500), random);
      List<SortKey> keys = RandomRows.keys(LAYOUT, random);
      long count = random.nextInt(8) == 0 ? Limit.ALL : random.nextInt(1 << random.nextInt(9));
      long offset = random.nextInt(1 << random.nextInt(8));
      OperatorContext context =
          RandomRows.context(1 + random.nextInt(3), 1 + random.nextInt(40), random.nextInt(4) > 0);
      List<List<Object>> input = RandomRows.boxed(rows, TYPES);
      List<List<Object>> sorted =
          input.stream().sorted(RandomRows.comparator(keys, LAYOUT)).toList();

      assertThat(RandomRows.through(new SortSink(LAYOUT, keys, context), rows, TYPES, context))
          .as("sort, seed %d", seed)
          .isEqualTo(sorted);
      assertThat(
              RandomRows.through(
                  new TopNSink(LAYOUT, keys, count, offset, context), rows, TYPES, context))
          .as("top-N, seed %d", seed)
          .isEqualTo(sorted.stream().skip(offset).limit(count).toList());
      assertThat(
              RandomRows.through(
                  new LimitSink(LAYOUT, count, offset, context), rows, TYPES, context))
          .as("limit, seed %d", seed)
          .isEqualTo(input.stream().skip(offset).limit(count).toList());
    }
  }

  @Test
  void topNHoldsFewRowsEvenWhenEveryRowBeatsTheLast() {
    OperatorContext context = RandomRows.context(1, 100, true);
    Layout layout = RandomRows.layout(List.of(SqlType.BIGINT));
    List<SortKey> keys = List.of(new SortKey(layout.columns().getFirst(), true, false));
    assertThat(
            RandomRows.through(
                new TopNSink(layout, keys, 2, 0, context),
                ascending(100_000),
                layout.types(),
                context))
        .isEqualTo(List.of(List.of(99_999L), List.of(99_998L)));
    assertThat(context.counters().entries.sum()).isBetween(2L, 300L);
    assertThat(context.memory().peak()).isLessThan(50_000);
  }

  @Test
  void limitStopsItsInput() {
    OperatorContext context = RandomRows.context(1, 100, true);
    Layout layout = RandomRows.layout(List.of(SqlType.BIGINT));
    assertThat(
            RandomRows.through(
                new LimitSink(layout, 1, 150, context),
                ascending(100_000),
                layout.types(),
                context))
        .isEqualTo(List.of(List.of(150L)));
    assertThat(context.counters().entries.sum()).isEqualTo(200);
  }

  private static Rows ascending(int count) {
    return new Rows(
        List.of(new Vector(LongStream.range(0, count).toArray(), null, null, null)), count);
  }
}
