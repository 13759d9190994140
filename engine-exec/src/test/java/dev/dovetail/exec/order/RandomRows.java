package dev.dovetail.exec.order;

import dev.dovetail.core.expr.IdAllocator;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.settings.Settings;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.pipeline.Breaker;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.RowCollector;
import dev.dovetail.exec.pipeline.RowsSource;
import dev.dovetail.exec.pipeline.Sink;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded tables with NULLs, duplicates and awkward values, and the order of their boxed values. */
public final class RandomRows {
  public static final SqlType WIDE = SqlType.decimal(38, 2);
  public static final List<SqlType> TYPES =
      List.of(
          SqlType.INTEGER, SqlType.BIGINT, WIDE, SqlType.DOUBLE, SqlType.VARCHAR, SqlType.BOOLEAN);
  private static final double[] DOUBLES = {
    0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 1e300
  };
  private static final String[] PIECES = {
    "", "a", "\0", "b", "é", "😀", "a long common stretch of text "
  };

  private RandomRows() {}

  public static Layout layout(List<SqlType> types) {
    IdAllocator ids = new IdAllocator();
    return new Layout(
        types.stream().map(type -> ids.newColumn("c", type)).toList(),
        types.stream().map(ColumnShape::of).toList());
  }

  public static Rows rows(List<SqlType> types, int count, Random random) {
    return new Rows(types.stream().map(type -> column(type, count, random)).toList(), count);
  }

  private static Vector column(SqlType type, int count, Random random) {
    double nullShare = random.nextInt(3) * 0.2;
    List<Object> domain =
        Stream.generate(() -> value(type, random))
            .limit(random.nextBoolean() ? 1 + random.nextInt(5) : count + 1)
            .toList();
    Vector values = new Vector();
    Boxing.fill(values, domain, type);
    Vector column = new Vector();
    column.gather(values, random.ints(count, 0, domain.size()).toArray(), count);
    for (int row = 0; row < count; row++) {
      if (random.nextDouble() < nullShare) {
        column.writableNulls(count)[row] = true;
        column.values()[row] = random.nextLong();
      }
    }
    return column;
  }

  private static Object value(SqlType type, Random random) {
    return switch (type.kind()) {
      case BOOLEAN -> random.nextBoolean();
      case INTEGER -> random.nextLong(-1000, 1000);
      case BIGINT -> random.nextLong() >> (random.nextInt(3) * 25);
      case DECIMAL ->
          new BigDecimal(
              new BigInteger(random.nextInt(100), random)
                  .subtract(BigInteger.TEN.pow(random.nextInt(25))),
              type.scale());
      case DOUBLE ->
          random.nextInt(10) == 0
              ? (Object) DOUBLES[random.nextInt(DOUBLES.length)]
              : (Object) random.nextGaussian();
      default ->
          random
              .ints(random.nextInt(12), 0, PIECES.length)
              .mapToObj(i -> PIECES[i])
              .collect(Collectors.joining());
    };
  }

  public static List<SortKey> keys(Layout layout, Random random) {
    return random
        .ints(1 + random.nextInt(4), 0, layout.size())
        .mapToObj(
            i -> new SortKey(layout.columns().get(i), random.nextBoolean(), random.nextBoolean()))
        .toList();
  }

  public static List<List<Object>> boxed(Batch batch, List<SqlType> types) {
    return IntStream.range(0, batch.rowCount())
        .mapToObj(row ->
            IntStream.range(0, types.size())
                .mapToObj(i -> Boxing.get(batch.column(i), row, types.get(i)))
                .toList())
        .toList();
  }

  /** The order of two boxed values of one type, written without the engine's code. */
  public static int compare(Object left, Object right) {
    return switch (left) {
      case Boolean truth -> truth.compareTo((Boolean) right);
      case Long number -> number.compareTo((Long) right);
      case BigDecimal number -> number.compareTo((BigDecimal) right);
      case Double number -> Double.compare(number + 0.0, (Double) right + 0.0);
      default ->
          Arrays.compare(
              ((String) left).codePoints().toArray(), ((String) right).codePoints().toArray());
    };
  }

  public static Comparator<List<Object>> comparator(List<SortKey> keys, Layout layout) {
    Comparator<List<Object>> all = (a, b) -> 0;
    for (SortKey key : keys) {
      Comparator<Object> values = key.descending() ? (a, b) -> compare(b, a) : RandomRows::compare;
      int column = layout.indexOf(key.column());
      all =
          all.thenComparing(
              row -> row.get(column),
              key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
    }
    return all;
  }

  /** Pushes the rows through a breaker on all the context's threads, and returns its output. */
  public static List<List<Object>> through(
      Breaker breaker, Rows rows, List<SqlType> outputTypes, OperatorContext context) {
    drain(new RowsSource(rows, context), breaker, context);
    RowCollector output =
        new RowCollector(outputTypes, OperatorContext.standalone(context.settings()));
    drain(breaker.result(), output, context);
    return boxed(output.rows(), outputTypes);
  }

  public static void drain(Source source, Sink sink, OperatorContext context) {
    context
        .workers()
        .forEach(
            source.morselCount(),
            slot -> {
              Driver driver = new Driver(slot, false);
              IntConsumer reader = source.open(driver, sink.open(driver));
              return morsel -> driver.run(reader, morsel, morsel);
            },
            sink::isSatisfied);
    sink.finish();
  }

  public static OperatorContext context(int threads, int batchSize, boolean fastPaths) {
    return OperatorContext.standalone(
        Settings.DEFAULT
            .with("threads", "" + threads)
            .with("batch_size", "" + batchSize)
            .with("fast_paths", "" + fastPaths));
  }
}
