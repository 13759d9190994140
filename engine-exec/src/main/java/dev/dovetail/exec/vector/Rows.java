package dev.dovetail.exec.vector;

import java.util.List;

/** Rows that are already in vectors, of any length: a finished batch, a build side, a sample. */
public record Rows(List<Vector> columns, int rowCount) implements Batch {
  @Override
  public int columnCount() {
    return columns.size();
  }

  @Override
  public Vector column(int column) {
    return columns.get(column);
  }

  /** The memory that the vectors' arrays take, apart from their text. */
  public long slotBytes() {
    return columns.stream().mapToLong(Vector::slotBytes).sum();
  }
}
