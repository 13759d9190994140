package dev.dovetail.exec.storage;

import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** Cuts the batches that one thread appends into encoded chunks. */
final class ChunkWriter {
  /** A chunk ends early at this much text in a column, as Arrow's offsets have 32 bits. */
  private static final long MAX_TEXT_BYTES = 256 << 20;

  private static final int STEP_ROWS = 2048;

  private final List<ColumnBuffer> columns;
  private final ArrowEncoder encoder;
  private int rowCount;

  ChunkWriter(List<ColumnBuffer> columns, ArrowEncoder encoder) {
    this.columns = columns;
    this.encoder = encoder;
  }

  /** Adds the chunks that fill up to {@code out}. */
  void append(Batch batch, List<Chunk> out) {
    for (int from = 0; from < batch.rowCount(); ) {
      int count = Math.min(Math.min(STEP_ROWS, batch.rowCount() - from), Chunk.MAX_ROWS - rowCount);
      long mostText = 0;
      for (int i = 0; i < columns.size(); i++) {
        columns.get(i).append(batch.column(i), from, count);
        mostText = Math.max(mostText, columns.get(i).textBytes());
      }
      rowCount += count;
      from += count;
      if (rowCount == Chunk.MAX_ROWS || mostText > MAX_TEXT_BYTES) {
        flush(out);
      }
    }
  }

  /** Appends the rows of a chunk that is being rewritten. */
  void append(Chunk chunk, List<Chunk> out) {
    List<Vector> vectors = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      vectors.add(new Vector());
      chunk.column(i).read(0, chunk.rowCount(), vectors.get(i));
    }
    append(new Rows(vectors, chunk.rowCount()), out);
  }

  /** Adds the rows that remain to {@code out}, as a partial chunk. */
  void flush(List<Chunk> out) {
    if (rowCount > 0) {
      out.add(Chunk.of(columns.size(), rowCount, i -> columns.get(i).seal(encoder)));
      rowCount = 0;
    }
  }
}
