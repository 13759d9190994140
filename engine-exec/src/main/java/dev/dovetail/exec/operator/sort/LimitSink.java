package dev.dovetail.exec.operator.sort;

import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Breaker;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.RowBlocks;
import dev.dovetail.exec.pipeline.RowCollector;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * LIMIT and OFFSET. It passes on the rows that one thread would have reached first, in that order,
 * and stops its input as soon as it has them. It holds about {@code offset + count} rows per
 * thread.
 */
public final class LimitSink implements Breaker {
  private final RowSpan span;
  private final OperatorContext context;
  private final RowCollector collector;
  private final TreeMap<Long, Long> rowsOfMorsel = new TreeMap<>();
  private final AtomicLong rowsHeld = new AtomicLong();

  public LimitSink(Layout input, long count, long offset, OperatorContext context) {
    this.span = new RowSpan(count, offset);
    this.context = context;
    this.collector = new RowCollector(input.types(), context);
  }

  @Override
  public BatchConsumer open(Driver driver) {
    BatchConsumer collect = collector.open(driver);
    Selection head = new Selection();
    SelectedBatch trimmed = new SelectedBatch();
    return batch -> {
      int rows = batch.rowCount();
      if (rows > span.needed()) {
        rows = (int) span.needed();
        collect.accept(trimmed.select(batch, head.setRange(0, rows)));
      } else {
        collect.accept(batch);
      }
      return wantsMoreAfter(driver.position(), rows);
    };
  }

  /** Morsels begin in order, so any not yet begun comes after every row held. */
  @Override
  public boolean isSatisfied() {
    return rowsHeld.get() >= span.needed();
  }

  @Override
  public void finish() {
    collector.finish();
  }

  @Override
  public Source result() {
    RowBlocks rows = collector.blocks();
    return rows.read(span.from(rows.rowCount()), span.to(rows.rowCount()), context);
  }

  /** Rows from later morsels do not count: this morsel's next rows would come before them. */
  private synchronized boolean wantsMoreAfter(long position, long rows) {
    rowsOfMorsel.merge(position, rows, Long::sum);
    return rowsHeld.addAndGet(rows) < span.needed()
        || rowsOfMorsel.headMap(position, true).values().stream().mapToLong(Long::longValue).sum()
            < span.needed();
  }
}
