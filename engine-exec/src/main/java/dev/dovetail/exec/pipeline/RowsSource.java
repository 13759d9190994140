package dev.dovetail.exec.pipeline;

import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.SlicedBatch;
import java.util.function.IntConsumer;

/** Reads materialized rows, as they lie or in a given order. */
public final class RowsSource implements Source {
  private final RangeSource positions;

  public RowsSource(Rows rows, OperatorContext context) {
    positions = new RangeSource(0, rows.rowCount(), context, out -> asStored(rows, out));
  }

  /** Reads the rows that stand at positions {@code [from, to)} of {@code order}. */
  public RowsSource(Rows rows, int[] order, int from, int to, OperatorContext context) {
    positions = new RangeSource(from, to, context, out -> inOrder(rows, order, out));
  }

  private static RangeSource.Reader asStored(Rows rows, BatchConsumer out) {
    SlicedBatch sliced = new SlicedBatch();
    return (first, count) -> out.accept(sliced.slice(rows, first, count));
  }

  private static RangeSource.Reader inOrder(Rows rows, int[] order, BatchConsumer out) {
    SelectedBatch selected = new SelectedBatch();
    Selection selection = new Selection();
    return (first, count) -> {
      System.arraycopy(order, first, selection.writable(count), 0, count);
      return out.accept(selected.select(rows, selection.setCount(count)));
    };
  }

  @Override
  public int morselCount() {
    return positions.morselCount();
  }

  @Override
  public IntConsumer open(Driver driver, BatchConsumer out) {
    return positions.open(driver, out);
  }
}
