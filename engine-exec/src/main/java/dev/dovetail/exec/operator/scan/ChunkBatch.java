package dev.dovetail.exec.operator.scan;

import dev.dovetail.exec.storage.Chunk;
import dev.dovetail.exec.storage.ColumnChunk;
import dev.dovetail.exec.vector.LazyBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Consecutive rows of a stored chunk, decoded a column at a time when asked for. */
final class ChunkBatch extends LazyBatch {
  private final List<Integer> ordinals;
  private final Selection shifted = new Selection();
  private @Nullable Chunk chunk;
  private int from;

  ChunkBatch(List<Integer> ordinals) {
    this.ordinals = ordinals;
  }

  ChunkBatch slice(Chunk newChunk, int first, int count) {
    chunk = newChunk;
    from = first;
    start(count, ordinals.size());
    return this;
  }

  private ColumnChunk stored(int column) {
    return Objects.requireNonNull(chunk).column(ordinals.get(column));
  }

  @Override
  protected void load(int column, Vector out) {
    stored(column).read(from, rowCount(), out);
  }

  @Override
  protected void load(int column, Selection rows, Vector out) {
    stored(column)
        .gather(from == 0 ? rows.rows() : shifted.setShifted(rows, from).rows(), rows.count(), out);
  }
}
