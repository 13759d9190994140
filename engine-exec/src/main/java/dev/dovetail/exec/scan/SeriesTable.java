package dev.dovetail.exec.scan;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.type.Interval;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Vector;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Evenly spaced values as a table of one column: {@code generate_series} or {@code range} of
 * constants. Any value follows from its row number, so all threads can read it, and its statistics
 * are exact.
 */
public final class SeriesTable implements TableSource {
  private static final long MOST_ROWS = 1_000_000_000_000_000L;
  private static final int MOST_SPLITS = 1 << 20;

  private final TableSchema schema;
  private final List<Literal> arguments;
  private final long start;
  private final long step;
  private final long count;

  private SeriesTable(
      TableSchema schema, List<Literal> arguments, long start, long step, long count) {
    this.schema = schema;
    this.arguments = arguments;
    this.start = start;
    this.step = step;
    this.count = count;
  }

  /**
   * Null unless the arguments give evenly spaced values, at least one and not too many to count.
   */
  public static @Nullable SeriesTable of(
      String name, Literal start, Literal stop, Literal step, boolean inclusive) {
    if (start.value() == null
        || stop.value() == null
        || step.value() == null
        || (step.value() instanceof Interval interval && interval.months() != 0)) {
      return null;
    }
    long first = Boxing.low(start.value());
    long stride = Boxing.low(step.value());
    BigInteger span =
        BigInteger.valueOf(Boxing.low(stop.value()))
            .subtract(BigInteger.valueOf(first))
            .subtract(BigInteger.valueOf(inclusive ? 0 : Long.signum(stride)));
    if (stride == 0 || span.signum() == -Long.signum(stride)) {
      return null;
    }
    BigInteger steps = span.divide(BigInteger.valueOf(stride));
    TableSchema schema =
        new TableSchema(name, List.of(new TableSchema.Field(name, start.type(), true)), List.of());
    return steps.compareTo(BigInteger.valueOf(MOST_ROWS)) < 0
        ? new SeriesTable(schema, List.of(start, stop, step), first, stride, steps.longValue() + 1)
        : null;
  }

  /** The start, the stop and the step of the call, whose function the table is named after. */
  public List<Literal> arguments() {
    return arguments;
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public long rowCount() {
    return count;
  }

  @Override
  public ColumnStatistics statistics(int ordinal) {
    return new ColumnStatistics(0, (double) count, extremes(ordinal), true, step > 0);
  }

  @Override
  public ColumnStatistics.Range extremes(int ordinal) {
    return rangeOf(0, count);
  }

  @Override
  public double distinctCount(List<Integer> ordinals) {
    return (double) count;
  }

  @Override
  public ColumnShape shape(int ordinal) {
    return new ColumnShape(schema.fields().getFirst().type(), false, extremes(ordinal), null);
  }

  private ColumnStatistics.Range rangeOf(long from, long to) {
    long first = start + from * step;
    long last = start + (to - 1) * step;
    return new ColumnStatistics.Range(Math.min(first, last), Math.max(first, last));
  }

  @Override
  public Splits splits(int morselRows) {
    long splitRows = Math.max(morselRows, Math.ceilDiv(count, MOST_SPLITS));
    return new Splits() {
      @Override
      public int count() {
        return (int) Math.ceilDiv(count, splitRows);
      }

      @Override
      public ZoneMap zoneMap(int split, int ordinal) {
        ColumnStatistics.Range range = rangeOf(split * splitRows, end(split));
        return new ZoneMap(range.min(), range.max(), 0);
      }

      @Override
      public void read(int split, Predicate<Morsel> out) {
        boolean wanted = true;
        for (long row = split * splitRows; wanted && row < end(split); row += morselRows) {
          ColumnData values = new Progression(start + row * step, step);
          wanted =
              out.test(new Morsel(_ -> values, 0, (int) Math.min(morselRows, end(split) - row)));
        }
      }

      private long end(int split) {
        return Math.min(count, (split + 1) * splitRows);
      }
    };
  }

  private record Progression(long first, long step) implements ColumnData {
    @Override
    public void read(int from, int count, Vector out) {
      long[] values = out.reset(count);
      for (int i = 0; i < count; i++) {
        values[i] = first + (from + i) * step;
      }
    }

    @Override
    public void gather(int[] rows, int count, Vector out) {
      long[] values = out.reset(count);
      for (int i = 0; i < count; i++) {
        values[i] = first + rows[i] * step;
      }
    }

    @Override
    public void clearNulls(int from, int count, long[] mask) {}
  }
}
