package dev.dovetail.exec.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.core.settings.Settings;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.order.RandomRows;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowCollectorTest {
  private static final List<SqlType> TYPES = RandomRows.TYPES;

  /** Deals the morsels, each a list of batches, to so many drivers at random and out of order. */
  private static void deal(List<List<Rows>> morsels, int drivers, Sink sink, Random random) {
    List<Driver> threads = IntStream.range(0, drivers).mapToObj(_ -> new Driver()).toList();
    List<BatchConsumer> consumers = threads.stream().map(sink::open).toList();
    List<Integer> order = new ArrayList<>(IntStream.range(0, morsels.size()).boxed().toList());
    Collections.shuffle(order, random);
    for (int morsel : order) {
      int thread = random.nextInt(drivers);
      IntConsumer reader = number -> morsels.get(number).forEach(consumers.get(thread)::accept);
      threads.get(thread).run(reader, morsel, morsel);
    }
    sink.finish();
  }

  /** Each batch has pools of its own, some frozen, and NULLs and upper halves or none. */
  private static Rows batch(Random random) {
    Rows rows = RandomRows.rows(TYPES, 1 + random.nextInt(random.nextInt(9) == 0 ? 40 : 4), random);
    if (random.nextBoolean()) {
      rows.column(TYPES.indexOf(SqlType.VARCHAR)).strings().freeze();
    }
    return rows;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 32})
  void rowsComeBackInTheOrderOfTheirMorsels(int threads) {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      List<List<Rows>> morsels = new ArrayList<>();
      List<List<Object>> expected = new ArrayList<>();
      for (int morsel = 0; morsel < seed; morsel++) {
        morsels.add(IntStream.range(0, random.nextInt(5)).mapToObj(_ -> batch(random)).toList());
        morsels.getLast().forEach(rows -> expected.addAll(RandomRows.boxed(rows, TYPES)));
      }
      OperatorContext context = RandomRows.context(threads, 3, true);
      RowCollector collector = new RowCollector(TYPES, context);
      deal(morsels, threads, collector, random);

      int from = random.nextInt(expected.size() + 1);
      int to = random.nextInt(from, expected.size() + 1);
      RowCollector span = new RowCollector(TYPES, context);
      RandomRows.drain(collector.blocks().read(from, to, context), span, context);
      assertThat(RandomRows.boxed(span.rows(), TYPES)).isEqualTo(expected.subList(from, to));
      assertThat(RandomRows.boxed(collector.rows(), TYPES)).isEqualTo(expected);
    }
  }

  @Test
  void textIsHeldOnceAndConcatenatingFreesTheBlocks() {
    MemoryPool budget = new MemoryPool(Long.MAX_VALUE);
    OperatorContext unlimited = RandomRows.context(2, 100, true);
    OperatorContext context =
        new OperatorContext(
            unlimited.settings(), unlimited.workers(), budget.open("test"), unlimited.counters());
    Vector text = new Vector();
    Boxing.fill(text, Collections.nCopies(100, "x".repeat(1000)), SqlType.VARCHAR);
    RowCollector collector = new RowCollector(List.of(SqlType.VARCHAR), context);
    deal(
        Collections.nCopies(600, List.of(new Rows(List.of(text), 100))),
        2,
        collector,
        new Random(1));

    long collected = budget.used();
    assertThat(collector.rows().rowCount()).isEqualTo(60_000);
    assertThat(context.memory().peak()).isBetween(60_000_000L, 75_000_000L);
    // Only the joined pool's offsets, of 4 bytes each, are added for good.
    assertThat(budget.used() - collected).isLessThan(6 * 60_000L);
  }

  /** They take no memory, as in a recursion whose rows are only counted. */
  @Test
  void rowsWithoutColumnsAreRefusedAsSoonAsThereAreTooMany() {
    BatchConsumer collector =
        new RowCollector(List.of(), OperatorContext.standalone(Settings.DEFAULT))
            .open(new Driver());
    Rows batch = new Rows(List.of(), 2048);
    assertThatThrownBy(() -> IntStream.range(0, 1_100_000).forEach(_ -> collector.accept(batch)))
        .hasMessageContaining("more than 2 billion rows");
  }
}
