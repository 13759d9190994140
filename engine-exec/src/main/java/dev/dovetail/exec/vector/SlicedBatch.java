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
    source.fetch(column, shifted.setShifted(rows, from), out);
  }
}
