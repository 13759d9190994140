package dev.dovetail.exec.vector;

import java.util.List;

/** Consecutive rows of materialized {@link Rows}. */
public final class SlicedBatch extends LazyBatch {
  private Rows source = new Rows(List.of(), 0);
  private int from;
  private final Selection shifted = new Selection();

  public SlicedBatch slice(Rows newSource, int first, int count) {
    source = newSource;
    from = first;
    start(count, newSource.columnCount());
    return this;
  }

  @Override
  protected void load(int column, Vector out) {
    out.slice(source.column(column), from, rowCount());
  }

  @Override
  protected void load(int column, Selection rows, Vector out) {
    int[] target = shifted.writable(rows.count());
    int[] picked = rows.rows();
    for (int i = 0; i < rows.count(); i++) {
      target[i] = from + picked[i];
    }
    out.gather(source.column(column), target, rows.count());
  }
}
