package dev.dovetail.exec.vector;

import java.util.List;

/** The columns of two batches of equal length, side by side. */
public final class PairedBatch implements Batch {
  private Batch first = new Rows(List.of(), 0);
  private Batch second = first;
  private int firstColumns;

  /** Borrows both batches until the next call. */
  public PairedBatch of(Batch newFirst, Batch newSecond) {
    first = newFirst;
    second = newSecond;
    firstColumns = newFirst.columnCount();
    return this;
  }

  @Override
  public int rowCount() {
    return first.rowCount();
  }

  @Override
  public int columnCount() {
    return firstColumns + second.columnCount();
  }

  @Override
  public Vector column(int column) {
    return column < firstColumns ? first.column(column) : second.column(column - firstColumns);
  }

  @Override
  public void fetch(int column, Selection rows, Vector out) {
    if (column < firstColumns) {
      first.fetch(column, rows, out);
    } else {
      second.fetch(column - firstColumns, rows, out);
    }
  }
}
