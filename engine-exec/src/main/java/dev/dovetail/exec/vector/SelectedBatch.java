package dev.dovetail.exec.vector;

import java.util.List;

/**
 * Some rows of another batch. Nothing is copied until a column is read, and a selection of a
 * selection reaches straight through to the original.
 */
public final class SelectedBatch extends LazyBatch {
  private Batch source = new Rows(List.of(), 0);
  private Selection selection = new Selection();

  private final ComposedSelection composed = new ComposedSelection();

  /** Borrows both arguments until the next call. */
  public SelectedBatch select(Batch newSource, Selection rows) {
    source = newSource;
    selection = rows;
    composed.setBase(rows);
    start(rows.count(), newSource.columnCount());
    return this;
  }

  /** For rows that strictly ascend: if they are all of the source, it serves as it is. */
  public Batch selectAscending(Batch newSource, Selection rows) {
    return rows.count() == newSource.rowCount() ? newSource : select(newSource, rows);
  }

  @Override
  protected void load(int column, Vector out) {
    source.fetch(column, selection, out);
  }

  @Override
  protected void load(int column, Selection picks, Vector out) {
    source.fetch(column, composed.of(picks), out);
  }
}
