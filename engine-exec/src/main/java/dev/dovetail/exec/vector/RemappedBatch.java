package dev.dovetail.exec.vector;

import java.util.List;

/** Some columns of another batch, in a new order. */
public final class RemappedBatch implements Batch {
  private final int[] columns;
  private Batch source = new Rows(List.of(), 0);

  public RemappedBatch(int[] columns) {
    this.columns = columns;
  }

  /** Borrows the source until the next call. */
  public RemappedBatch of(Batch newSource) {
    source = newSource;
    return this;
  }

  @Override
  public int rowCount() {
    return source.rowCount();
  }

  @Override
  public int columnCount() {
    return columns.length;
  }

  @Override
  public Vector column(int column) {
    return source.column(columns[column]);
  }

  @Override
  public void fetch(int column, Selection rows, Vector out) {
    source.fetch(columns[column], rows, out);
  }
}
