package dev.dovetail.exec.operator.sort;

import dev.dovetail.core.plan.SortKey;
import dev.dovetail.exec.order.OrderKey;
import dev.dovetail.exec.order.RowSorter;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Breaker;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.RowCollector;
import dev.dovetail.exec.pipeline.RowsSource;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.vector.Layout;
import java.util.List;

/**
 * ORDER BY. One row out per row in, and none before all are in. It holds the whole input, and about
 * 21 more bytes per row while it sorts, in time close to linear. Ties keep the input's order, and
 * NULLs tie with each other.
 *
 * <p>Only a permutation is sorted. Columns are gathered through it as they are read.
 */
public final class SortSink implements Breaker {
  private final List<OrderKey> keys;
  private final OperatorContext context;
  private final RowCollector collector;
  private int[] order = {};

  public SortSink(Layout input, List<SortKey> keys, OperatorContext context) {
    this.keys = OrderKey.resolve(keys, input);
    this.context = context;
    this.collector = new RowCollector(input.types(), context);
  }

  @Override
  public BatchConsumer open(Driver driver) {
    return collector.open(driver);
  }

  @Override
  public void finish() {
    collector.finish();
    order =
        RowSorter.sort(
                collector.rows(), keys, 0, context.settings(), context.workers(), context.memory())
            .order();
  }

  @Override
  public Source result() {
    return new RowsSource(collector.rows(), order, 0, order.length, context);
  }
}
