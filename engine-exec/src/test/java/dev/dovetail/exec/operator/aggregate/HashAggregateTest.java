package dev.dovetail.exec.operator.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.plan.AggregateCall;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.accumulate.AggregateRegistry;
import dev.dovetail.exec.accumulate.Aggregates;
import dev.dovetail.exec.order.RandomRows;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.RowCollector;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.SlicedBatch;
import dev.dovetail.exec.vector.Vector;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Drivers are given their slots here, so that every slot gets rows however few cores there are. */
class HashAggregateTest {
  private static final List<SqlType> INPUT = List.of(SqlType.BIGINT, SqlType.VARCHAR);
  private static final List<SqlType> OUTPUT =
      List.of(SqlType.BIGINT, SqlType.BIGINT, SqlType.VARCHAR);

  @Test
  void everyCourseGivesTheSameGroups() {
    for (int seed = 0; seed < 60; seed++) {
      Random random = new Random(seed);
      int threads = List.of(1, 2, 4, 32).get(seed % 4);
      int keyRange = List.of(5, 5_000, 20_000, 1_000_000_000).get(random.nextInt(4));
      OperatorContext context =
          RandomRows.context(threads, 2 + random.nextInt(40), random.nextInt(5) > 0);
      // Rows are shared out unevenly, so that some threads change course and others do not.
      List<Rows> byThread =
          Stream.generate(() ->
                  rows(
                      1 + random.nextInt(random.nextBoolean() ? 50 : 30_000 / threads),
                      keyRange,
                      random))
              .limit(threads)
              .toList();
      HashAggregate sink = sink(keyRange, random.nextBoolean() ? 10 : 50_000, context);
      context.workers().forEach(threads, slot -> feed(sink, slot, byThread.get(slot), context));
      assertThat(groupsOf(sink, context)).as("seed " + seed).isEqualTo(expected(byThread));
    }
  }

  @Test
  void manyThreadsDoNotEachHoldEveryGroup() {
    assertThat(peakMemory(64, 64)).isLessThan(8 * peakMemory(1, 1));
  }

  @Test
  void pipelinesReuseTheStateOfTheirSlot() {
    assertThat(peakMemory(1, 8)).isLessThan(2 * peakMemory(1, 1));
  }

  /** Each pipeline brings the same 20,000 rows, and nearly as many groups. */
  private static long peakMemory(int threads, int pipelines) {
    OperatorContext context = RandomRows.context(threads, 4, true);
    Rows rows = rows(20_000, 50_000, new Random(0));
    HashAggregate sink = sink(50_000, 10, context);
    for (int pipeline = 0; pipeline < pipelines; pipeline++) {
      feed(sink, pipeline % threads, rows, context);
    }
    assertThat(groupsOf(sink, context)).isEqualTo(expected(Collections.nCopies(pipelines, rows)));
    return context.memory().peak();
  }

  /** Groups by the first column, with {@code count(*)} and the greatest text. */
  private static HashAggregate sink(int keyRange, int estimatedGroups, OperatorContext context) {
    ColumnShape key =
        new ColumnShape(SqlType.BIGINT, false, new ColumnStatistics.Range(0, keyRange - 1), null);
    Layout layout =
        new Layout(
            RandomRows.layout(INPUT).columns(), List.of(key, ColumnShape.of(SqlType.VARCHAR)));
    List<AggregateCall> calls =
        List.of(
            new AggregateCall(
                new Column(10, "", "count", SqlType.BIGINT),
                AggregateFunction.COUNT_ROWS,
                List.of()),
            new AggregateCall(
                new Column(11, "", "max", SqlType.VARCHAR),
                AggregateRegistry.byName().get("max"),
                List.of(layout.columns().get(1))));
    Aggregates aggregates = new Aggregates(layout, calls, Long.MAX_VALUE, context);
    return new HashAggregate(
        new Grouping(new int[] {0}, List.of(key), aggregates, calls.size()),
        INPUT,
        200_000,
        estimatedGroups,
        context);
  }

  private static Rows rows(int count, int keyRange, Random random) {
    List<Object> keys = random.longs(count, 0, keyRange).<Object>mapToObj(key -> key).toList();
    List<Object> texts = random.ints(count, 0, 100).<Object>mapToObj(Integer::toString).toList();
    Rows rows = new Rows(List.of(new Vector(), new Vector()), count);
    Boxing.fill(rows.column(0), keys, SqlType.BIGINT);
    Boxing.fill(rows.column(1), texts, SqlType.VARCHAR);
    return rows;
  }

  private static void feed(HashAggregate sink, int slot, Rows rows, OperatorContext context) {
    BatchConsumer consumer = sink.open(new Driver(slot, false));
    SlicedBatch batch = new SlicedBatch();
    for (int from = 0; from < rows.rowCount(); from += context.batchSize()) {
      consumer.accept(
          batch.slice(rows, from, Math.min(context.batchSize(), rows.rowCount() - from)));
    }
  }

  private static Map<Object, List<Object>> groupsOf(HashAggregate sink, OperatorContext context) {
    sink.finish();
    RowCollector output = new RowCollector(OUTPUT, OperatorContext.standalone(context.settings()));
    RandomRows.drain(sink.result(), output, context);
    return RandomRows.boxed(output.rows(), OUTPUT).stream()
        .collect(Collectors.toMap(List::getFirst, row -> row.subList(1, 3)));
  }

  private static Map<Object, List<Object>> expected(List<Rows> inputs) {
    return inputs.stream()
        .flatMap(rows -> RandomRows.boxed(rows, INPUT).stream())
        .collect(
            Collectors.toMap(
                List::getFirst,
                row -> List.of(1L, row.get(1)),
                (a, b) ->
                    List.of(
                        (Long) a.get(0) + (Long) b.get(0),
                        RandomRows.compare(a.get(1), b.get(1)) > 0 ? a.get(1) : b.get(1))));
  }
}
