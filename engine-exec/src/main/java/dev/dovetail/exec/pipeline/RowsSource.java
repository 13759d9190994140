package dev.dovetail.exec.pipeline;

import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.SlicedBatch;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Reads materialized rows, as they lie or in a given order. */
public final class RowsSource implements Source {
  private final Rows rows;
  private final int @Nullable [] order;
  private final int from;
  private final int to;
  private final OperatorContext context;

  public RowsSource(Rows rows, OperatorContext context) {
    this(rows, null, 0, rows.rowCount(), context);
  }

  /**
   * Reads positions {@code [from, to)} of {@code order}, or of the rows themselves if it is null.
   */
  public RowsSource(Rows rows, int @Nullable [] order, int from, int to, OperatorContext context) {
    this.rows = rows;
    this.order = order;
    this.from = from;
    this.to = to;
    this.context = context;
  }

  @Override
  public int morselCount() {
    return Math.ceilDiv(to - from, context.morselSize());
  }

  @Override
  public IntConsumer open(Lane lane, BatchConsumer out) {
    SlicedBatch sliced = new SlicedBatch();
    SelectedBatch selected = new SelectedBatch();
    Selection selection = new Selection();
    int batchSize = context.batchSize();
    return morsel -> {
      int first = from + morsel * context.morselSize();
      int end = first + Math.min(context.morselSize(), to - first);
      boolean wanted = true;
      for (int start = first; wanted && start < end; start += batchSize) {
        int count = Math.min(batchSize, end - start);
        if (order == null) {
          wanted = out.accept(sliced.slice(rows, start, count));
        } else {
          System.arraycopy(order, start, selection.writable(count), 0, count);
          wanted = out.accept(selected.select(rows, selection.setCount(count)));
        }
      }
    };
  }
}
