package dev.dovetail.exec.operator.window;

import dev.dovetail.core.expr.Column;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.plan.WindowCall;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.order.OrderKey;
import dev.dovetail.exec.order.RowSorter;
import dev.dovetail.exec.order.SortedRows;
import dev.dovetail.exec.order.Ties;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Breaker;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.RowCollector;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.RemappedBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Window functions that share a partitioning and an order. One row out per row in, with a column
 * added per call, and none before all are in. It holds the whole input and sorts it, with NULL keys
 * equal to each other; rows leave in that order. After the sort every function takes time linear in
 * the rows, whatever the width of its frame, except percentiles and modes (n log n) and STRING_AGG
 * (the size of its output).
 *
 * <p>A morsel of the output is normally some whole {@link Partitions}, evaluated by the thread that
 * reads them while they are in the cache. Partitions that would be too large a share for one thread
 * are evaluated beforehand, by all threads where the function allows, and read as many morsels.
 */
public final class WindowSink implements Breaker {
  /** Sorted positions to read, and their partitions if those are already evaluated. */
  private record Morsel(int from, int to, @Nullable Partitions partitions) {}

  private final Layout input;
  private final List<OrderKey> keys = new ArrayList<>();
  private final int partitionKeys;
  private final int[] partitionColumns;
  private final List<WindowCall> calls;
  private final OperatorContext context;
  private final RowCollector collector;
  private final List<Morsel> morsels = new ArrayList<>();
  private SortedRows sorted = new SortedRows(new int[0], new byte[0]);

  public WindowSink(
      Layout input,
      List<Column> partition,
      List<SortKey> order,
      List<WindowCall> calls,
      OperatorContext context) {
    this.input = input;
    this.partitionKeys = partition.size();
    this.partitionColumns = input.indexesOf(partition);
    this.calls = List.copyOf(calls);
    this.context = context;
    this.collector = new RowCollector(input.types(), context);
    keys.addAll(
        OrderKey.resolve(
            partition.stream().map(column -> new SortKey(column, false, false)).toList(), input));
    keys.addAll(OrderKey.resolve(order, input));
  }

  /** The input's columns, then those of the calls. */
  public static Layout outputLayout(Layout input, List<WindowCall> calls) {
    return input.concat(
        new Layout(
            calls.stream().map(WindowCall::column).toList(),
            calls.stream().map(call -> WindowFunctions.shape(call, input)).toList()));
  }

  @Override
  public BatchConsumer open(Driver driver) {
    BatchConsumer collect = collector.open(driver);
    RemappedBatch partition = new RemappedBatch(partitionColumns);
    return batch -> {
      context.counters().countNullKeys(partition.of(batch));
      return collect.accept(batch);
    };
  }

  @Override
  public void finish() {
    collector.finish();
    sorted =
        RowSorter.sort(
            collector.rows(),
            keys,
            partitionKeys,
            context.settings(),
            context.workers(),
            context.memory());
    int count = sorted.order().length;
    int morselSize = context.morselSize();
    int oversized = Math.max(4 * morselSize, count / (8 * context.workers().threads()));
    Ties partitionRuns = new Ties(sorted.changes(), 0, count, SortedRows.MAJOR, context.workers());
    List<Partitions> early = new ArrayList<>();
    for (int from = 0, to; from < count; from = to) {
      to = partitionRuns.endOf(from + Math.min(morselSize, count - from) - 1);
      if (to - from <= oversized) {
        morsels.add(new Morsel(from, to, null));
        continue;
      }
      early.add(newPartitions(from, to, context.workers(), context.memory()));
      for (long start = from; start < to; start += morselSize) {
        morsels.add(
            new Morsel((int) start, (int) Math.min(start + morselSize, to), early.getLast()));
      }
    }
    early.forEach(each -> each.gatherArguments(calls));
    context.workers().forEach(early.size(), i -> early.get(i).evaluate(calls));
  }

  @Override
  public Source result() {
    return new Source() {
      @Override
      public int morselCount() {
        return morsels.size();
      }

      @Override
      public IntConsumer open(Driver driver, BatchConsumer out) {
        WindowBatch batch = new WindowBatch();
        return morsel -> read(morsels.get(morsel), batch, out);
      }
    };
  }

  private void read(Morsel morsel, WindowBatch batch, BatchConsumer out) {
    try (MemoryAccount memory = context.memory().temporary()) {
      Partitions partitions = morsel.partitions();
      if (partitions == null) {
        partitions = newPartitions(morsel.from(), morsel.to(), context.workers().alone(), memory);
        partitions.gatherArguments(calls);
        partitions.evaluate(calls);
      }
      boolean wanted = true;
      for (int from = morsel.from(), count; wanted && from < morsel.to(); from += count) {
        context.checkCancelled();
        count = Math.min(context.batchSize(), morsel.to() - from);
        wanted = out.accept(batch.slice(partitions, from, count));
      }
    }
  }

  private Partitions newPartitions(int from, int to, Workers workers, MemoryAccount memory) {
    OrderKey rangeKey = keys.size() > partitionKeys ? keys.get(partitionKeys) : null;
    return new Partitions(
        input,
        collector.rows(),
        sorted,
        from,
        to,
        rangeKey,
        new OperatorContext(context.settings(), workers, memory, context.counters()));
  }
}
