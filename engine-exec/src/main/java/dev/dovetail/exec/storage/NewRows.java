package dev.dovetail.exec.storage;

import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The rows of a table that a change has inserted or updated. Constraints are checked on these
 * alone, so the work of a small change does not grow with its table.
 */
final class NewRows {
  private static final int BATCH_ROWS = 2048;

  private final List<Chunk> chunks;
  private final List<BitSet> ofChunk = new ArrayList<>();

  /** Rows are counted from the table's start. {@code updated} ascends. */
  NewRows(List<Chunk> chunks, long[] updated, long firstInserted) {
    this.chunks = chunks;
    long start = 0;
    int next = 0;
    for (Chunk chunk : chunks) {
      BitSet rows = new BitSet(0);
      long end = start + chunk.rowCount();
      for (; next < updated.length && updated[next] < end; next++) {
        rows.set((int) (updated[next] - start));
      }
      if (firstInserted < end) {
        rows.set((int) Math.max(0, firstInserted - start), chunk.rowCount());
      }
      ofChunk.add(rows);
      start = end;
    }
  }

  static NewRows all(List<Chunk> chunks) {
    return new NewRows(chunks, new long[0], 0);
  }

  List<Chunk> chunks() {
    return chunks;
  }

  BitSet ofChunk(int index) {
    return ofChunk.get(index);
  }

  long count() {
    return ofChunk.stream().mapToLong(BitSet::cardinality).sum();
  }

  /** Hands over the rows in batches, whose columns are read only if they are asked for. */
  void forEach(Consumer<Batch> consumer) {
    for (int index = 0; index < chunks.size(); index++) {
      int[] rows = ofChunk.get(index).stream().toArray();
      for (int from = 0; from < rows.length; from += BATCH_ROWS) {
        consumer.accept(
            new Picked(
                chunks.get(index),
                Arrays.copyOfRange(rows, from, Math.min(rows.length, from + BATCH_ROWS))));
      }
    }
  }

  private static final class Picked implements Batch {
    private final Chunk chunk;
    private final int[] rows;
    private final Map<Integer, Vector> read = new HashMap<>();

    Picked(Chunk chunk, int[] rows) {
      this.chunk = chunk;
      this.rows = rows;
    }

    @Override
    public int rowCount() {
      return rows.length;
    }

    @Override
    public int columnCount() {
      return chunk.columnCount();
    }

    @Override
    public Vector column(int ordinal) {
      return read.computeIfAbsent(
          ordinal,
          _ -> {
            Vector values = new Vector();
            chunk.column(ordinal).gather(rows, rows.length, values);
            return values;
          });
    }
  }
}
