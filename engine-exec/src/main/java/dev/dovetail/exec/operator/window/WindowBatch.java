package dev.dovetail.exec.operator.window;

import dev.dovetail.exec.vector.LazyBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Consecutive rows of evaluated partitions. */
final class WindowBatch extends LazyBatch {
  private final Selection positions = new Selection();
  private @Nullable Partitions partitions;
  private int first;

  /** Moves to {@code count} rows, from a position in the whole sorted input. */
  WindowBatch slice(Partitions newPartitions, int from, int count) {
    partitions = newPartitions;
    first = from;
    start(count, newPartitions.columnCount());
    return this;
  }

  @Override
  protected void load(int column, Vector out) {
    Objects.requireNonNull(partitions).read(column, positions.setRange(first, rowCount()), out);
  }

  @Override
  protected void load(int column, Selection rows, Vector out) {
    int[] target = positions.writable(rows.count());
    for (int i = 0; i < rows.count(); i++) {
      target[i] = first + rows.rows()[i];
    }
    Objects.requireNonNull(partitions).read(column, positions.setCount(rows.count()), out);
  }
}
