package dev.dovetail.exec.operator.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.Cancellation;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.expr.Comparison;
import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.InList;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.storage.Chunk;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableScanSourceTest {
  private static final int ROWS = 70_001;
  private static final Column ID = new Column(0, "", "id", SqlType.BIGINT);
  private static final Column A = new Column(1, "", "a", SqlType.BIGINT);
  private static final Column B = new Column(2, "", "b", SqlType.BIGINT);

  private static Scan table(Storage storage, long largest) {
    Random random = new Random(largest);
    List<Vector> columns =
        new ArrayList<>(List.of(new Vector(LongStream.range(0, ROWS).toArray(), null, null, null)));
    for (int column = 0; column < 2; column++) {
      boolean[] nulls = new boolean[ROWS];
      long[] values = new long[ROWS];
      for (int row = 0; row < ROWS; row++) {
        nulls[row] = random.nextInt(9) == 0;
        values[row] = value(random, largest);
      }
      columns.add(new Vector(values, nulls, null, null));
    }
    List<TableSchema.Field> fields =
        Stream.of(ID, A, B)
            .map(column -> new TableSchema.Field(column.name(), column.type(), false))
            .toList();
    try (TableBuilder builder =
        storage.newTable(
            new TableSchema("t", fields, List.of()), new Workers(1, new Cancellation()))) {
      builder.append(new Rows(columns, ROWS));
      return new Scan(builder.finish(), "t", List.of(ID, A, B), List.of(0, 1, 2));
    }
  }

  /** Often at the ends of the width, or around zero, where sign handling could go wrong. */
  private static long value(Random random, long largest) {
    long[] edges = {-largest - 1, -largest, -1, 0, 1, largest - 1, largest};
    return random.nextBoolean()
        ? edges[random.nextInt(edges.length)]
        : random.nextLong(-largest, largest);
  }

  private static long[] ids(Scan scan, List<Expr> conditions, OperatorContext context) {
    Source source = new TableScanSource(scan, conditions, List.of(), context);
    LongStream.Builder ids = LongStream.builder();
    IntConsumer reader =
        source.open(
            new Driver(),
            batch -> {
              Arrays.stream(batch.column(0).values(), 0, batch.rowCount()).forEach(ids);
              return true;
            });
    IntStream.range(0, source.morselCount()).forEach(reader);
    return ids.build().toArray();
  }

  @ParameterizedTest
  @ValueSource(longs = {Byte.MAX_VALUE, Short.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE})
  void maskTestsAgreeWithTheEvaluatorAtEveryWidth(long largest) {
    try (Storage storage = new Storage(new MemoryPool(Long.MAX_VALUE))) {
      Scan scan = table(storage, largest);
      Random random = new Random(1);
      for (int round = 0; round < 48; round++) {
        Comparison.Operator operator = Comparison.Operator.values()[round % 8];
        List<Expr> conditions =
            switch (round % 3) {
              case 0 -> List.of(new Comparison(operator, A, B));
              case 1 ->
                  List.of(
                      new Comparison(operator, A, Literal.bigint(value(random, largest))),
                      new Comparison(
                          Comparison.Operator.LESS, Literal.bigint(value(random, largest)), A));
              default ->
                  List.of(
                      new InList(
                          B,
                          Stream.generate(() -> Literal.bigint(value(random, largest)))
                              .limit(3)
                              .toList()));
            };
        Settings settings = Settings.DEFAULT.with("batch_size", round % 2 == 0 ? "2048" : "37");
        assertThat(ids(scan, conditions, OperatorContext.standalone(settings)))
            .as("%s", conditions)
            .isEqualTo(
                ids(
                    scan,
                    conditions,
                    OperatorContext.standalone(settings.with("fast_paths", "false"))));
      }
      ((StoredTable) scan.table()).close();
    }
  }

  @Test
  void chunksOutsideTheRangeAreNotRead() {
    try (Storage storage = new Storage(new MemoryPool(Long.MAX_VALUE))) {
      Scan scan = table(storage, 100);
      OperatorContext context = OperatorContext.standalone(Settings.DEFAULT);
      assertThat(ids(scan, List.of(Comparison.equal(ID, Literal.bigint(70_000))), context))
          .containsExactly(70_000);
      assertThat(context.counters().chunksSkipped.sum()).isEqualTo(1);
      assertThat(context.counters().rowsIn.sum()).isEqualTo(ROWS - Chunk.MAX_ROWS);
      ((StoredTable) scan.table()).close();
    }
  }
}
