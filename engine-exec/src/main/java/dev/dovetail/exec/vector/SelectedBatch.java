package dev.dovetail.exec.vector;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of another batch. Nothing is copied until a column is read, and a selection of a
 * selection reaches straight through to the original.
 */
public final class SelectedBatch extends LazyBatch {
  private Batch source = new Rows(List.of(), 0);
  private Selection selection = new Selection();

  // The columns of one reader come with the same picks, so the last composition is kept.
  private final Selection composed = new Selection();
  private @Nullable Selection composedPicks;
  private long composedVersion;

  /** Borrows both arguments until the next call. */
  public SelectedBatch select(Batch newSource, Selection rows) {
    source = newSource;
    selection = rows;
    composedPicks = null;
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
    if (picks != composedPicks || picks.version() != composedVersion) {
      composed.setComposed(selection, picks);
      composedPicks = picks;
      composedVersion = picks.version();
    }
    source.fetch(column, composed, out);
  }
}
