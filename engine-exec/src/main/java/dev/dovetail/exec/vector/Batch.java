package dev.dovetail.exec.vector;

/**
 * A few thousand rows, all of them live. Columns are fetched when first asked for, so one that is
 * needed only after a selective join is read only for the rows that got that far.
 *
 * <p>A batch and its vectors are borrowed: they are valid until the call that received them
 * returns, and belong to one thread.
 */
public interface Batch {
  int rowCount();

  int columnCount();

  Vector column(int column);

  /** Writes just the given rows of a column to {@code out}, without fetching the others. */
  default void fetch(int column, Selection rows, Vector out) {
    out.gather(column(column), rows.rows(), rows.count());
  }
}
