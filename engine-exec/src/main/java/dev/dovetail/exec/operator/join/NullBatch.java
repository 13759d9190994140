package dev.dovetail.exec.operator.join;

import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.LazyBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.List;

/** The padding of an outer join: rows whose columns are all NULL. */
final class NullBatch extends LazyBatch {
  private final List<ColumnShape> shapes;

  NullBatch(Layout layout) {
    this.shapes = layout.shapes();
  }

  NullBatch ofLength(int rows) {
    start(rows, shapes.size());
    return this;
  }

  @Override
  protected void load(int column, Vector out) {
    out.fillWithNulls(rowCount(), shapes.get(column).poolForNulls());
  }

  @Override
  protected void load(int column, Selection rows, Vector out) {
    out.fillWithNulls(rows.count(), shapes.get(column).poolForNulls());
  }
}
