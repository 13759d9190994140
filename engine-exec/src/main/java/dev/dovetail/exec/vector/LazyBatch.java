package dev.dovetail.exec.vector;

import java.util.Arrays;

/** A reusable batch that loads each column at most once. */
public abstract class LazyBatch implements Batch {
  private Vector[] vectors = {};
  private boolean[] loaded = {};
  private int rowCount;
  private int columnCount;

  /** Writes all rows of a column. */
  protected abstract void load(int column, Vector out);

  /** Writes some rows of a column that has not been loaded. */
  protected abstract void load(int column, Selection rows, Vector out);

  /** Forgets the loaded columns, as new rows arrive. */
  protected final void start(int rows, int columns) {
    if (vectors.length < columns) {
      vectors = new Vector[columns];
      Arrays.setAll(vectors, column -> new Vector());
      loaded = new boolean[columns];
    }
    Arrays.fill(loaded, false);
    rowCount = rows;
    columnCount = columns;
  }

  @Override
  public final int rowCount() {
    return rowCount;
  }

  @Override
  public final int columnCount() {
    return columnCount;
  }

  @Override
  public final Vector column(int column) {
    if (!loaded[column]) {
      load(column, vectors[column]);
      loaded[column] = true;
    }
    return vectors[column];
  }

  @Override
  public final void fetch(int column, Selection rows, Vector out) {
    if (loaded[column]) {
      out.gather(vectors[column], rows.rows(), rows.count());
    } else {
      load(column, rows, out);
    }
  }
}
