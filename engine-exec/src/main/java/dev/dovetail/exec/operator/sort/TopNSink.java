package dev.dovetail.exec.operator.sort;

import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.order.OrderKey;
import dev.dovetail.exec.order.RowSorter;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Breaker;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.RowsSource;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.scan.ZoneMap;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * ORDER BY with LIMIT. At most {@code count} rows out, and none before all are in. Each thread
 * holds a small multiple of {@code k = offset + count} rows, and once it has k of them most input
 * costs one comparison on the first key, without any other column being fetched. The result is that
 * of a {@link SortSink} and a {@link LimitSink}, ties included.
 */
public final class TopNSink implements Breaker {
  private final List<SqlType> types;
  private final List<OrderKey> keys;
  private final RowSpan span;
  private final OperatorContext context;
  private final Queue<Candidates> candidates = new ConcurrentLinkedQueue<>();

  /** The best threshold of any thread on the first key, with its bits flipped if that descends. */
  private final LongAccumulator threshold = new LongAccumulator(Math::min, Long.MAX_VALUE);

  private @Nullable Source result;

  public TopNSink(
      Layout input, List<SortKey> keys, long count, long offset, OperatorContext context) {
    this.types = input.types();
    this.keys = OrderKey.resolve(keys, input);
    this.span = new RowSpan(count, offset);
    this.context = context;
  }

  @Override
  public BatchConsumer open(Driver driver) {
    if (isSatisfied()) {
      return batch -> false;
    }
    Candidates own = new Candidates(types, keys, span.needed(), context);
    candidates.add(own);
    return batch -> {
      own.offer(batch, driver.position());
      threshold.accumulate(own.thresholdOnFirstKey());
      return true;
    };
  }

  /** Whether k rows are known that come before all rows with this zone map of the first key. */
  public boolean beats(ZoneMap zoneMap) {
    OrderKey key = keys.getFirst();
    return zoneMap.isBounded()
        && zoneMap.hasValues()
        && !(key.nullsFirst() && zoneMap.nullCount() > 0)
        && (key.descending() ? ~zoneMap.max() : zoneMap.min()) > threshold.get();
  }

  @Override
  public boolean isSatisfied() {
    return span.needed() == 0;
  }

  @Override
  public void finish() {
    RowsBuilder all = new RowsBuilder(Candidates.withPosition(types), context.memory());
    for (Candidates own : candidates) {
      own.moveTo(all);
    }
    candidates.clear();
    Rows rows = all.finish();
    List<OrderKey> thenPosition = Candidates.thenPosition(keys, types.size());
    int[] order =
        RowSorter.sort(
                rows, thenPosition, 0, context.settings(), context.workers(), context.memory())
            .order();
    Rows withoutPosition = new Rows(rows.columns().subList(0, types.size()), rows.rowCount());
    result =
        new RowsSource(
            withoutPosition, order, span.from(order.length), span.to(order.length), context);
  }

  @Override
  public Source result() {
    return Objects.requireNonNull(result);
  }
}
