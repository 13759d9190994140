package dev.dovetail.exec.storage;

import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Cuts the batches that one thread appends into encoded chunks. */
final class ChunkWriter {
  /** A chunk ends early at this much text in a column, as Arrow's offsets have 32 bits. */
  private static final long MAX_TEXT_BYTES = 256 << 20;

  private static final int STEP_ROWS = 2048;

  private final List<ColumnBuffer> columns;
  private final ArrowEncoder encoder;
  private final List<Vector> decoded;
  private int rowCount;

  ChunkWriter(List<ColumnBuffer> columns, ArrowEncoder encoder) {
    this.columns = columns;
    this.encoder = encoder;
    this.decoded = Stream.generate(Vector::new).limit(columns.size()).toList();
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
    for (int from = 0; from < chunk.rowCount(); from += STEP_ROWS) {
      int count = Math.min(STEP_ROWS, chunk.rowCount() - from);
      for (int i = 0; i < columns.size(); i++) {
        chunk.column(i).read(from, count, decoded.get(i));
      }
      append(new Rows(decoded, count), out);
    }
  }

  /** Adds to {@code out} what is left of a chunk without the changed rows. */
  void delete(Chunk chunk, RowChanges.OfChunk changes, boolean fastPaths, List<Chunk> out) {
    int[] deleted = Arrays.copyOf(changes.rows(), changes.count());
    Arrays.sort(deleted);
    if (deleted.length == chunk.rowCount()) {
      return;
    }
    boolean[] isDeleted = new boolean[chunk.rowCount()];
    for (int row : deleted) {
      isDeleted[row] = true;
    }
    out.add(
        Chunk.of(
            columns.size(),
            chunk.rowCount() - deleted.length,
            i -> {
              ColumnChunk patched =
                  fastPaths ? ColumnPatches.delete(chunk.column(i), deleted, encoder) : null;
              return patched != null ? patched : encodeWithout(chunk, i, isDeleted);
            }));
  }

  private ColumnChunk encodeWithout(Chunk chunk, int ordinal, boolean[] isDeleted) {
    Selection step = new Selection();
    for (int from = 0; from < chunk.rowCount(); from += STEP_ROWS) {
      int[] kept = step.setRange(from, Math.min(STEP_ROWS, chunk.rowCount() - from)).rows();
      int count = Selection.dropFlagged(kept, step.count(), isDeleted);
      if (count > 0) {
        chunk.column(ordinal).gather(kept, count, decoded.get(ordinal));
        columns.get(ordinal).append(decoded.get(ordinal), 0, count);
      }
    }
    return columns.get(ordinal).seal(encoder);
  }

  /** Adds the changed chunk to {@code out}. It shares the columns that keep their values. */
  void update(Chunk chunk, RowChanges.OfChunk changes, List<Chunk> out) {
    for (int i = 0; i < columns.size(); i++) {
      Vector values = changes.valuesOf(i);
      if (values != null
          && values.hasStrings()
          && textBytes(chunk.column(i), values, changes.count()) > MAX_TEXT_BYTES) {
        updateRowByRow(chunk, changes, out);
        return;
      }
    }
    out.add(
        Chunk.of(
            columns.size(),
            chunk.rowCount(),
            i -> {
              Vector values = changes.valuesOf(i);
              if (values == null) {
                return chunk.column(i).retain();
              }
              ColumnChunk patched =
                  columns.get(i).isText()
                      ? null
                      : ColumnPatches.update(
                          chunk.column(i), changes.rows(), changes.count(), values, encoder);
              if (patched != null) {
                return patched;
              }
              for (int from = 0; from < chunk.rowCount(); from += STEP_ROWS) {
                int count = Math.min(STEP_ROWS, chunk.rowCount() - from);
                chunk.column(i).read(from, count, decoded.get(i));
                columns.get(i).append(decoded.get(i), 0, count);
              }
              columns.get(i).overwrite(changes.rows(), changes.count(), values);
              return columns.get(i).seal(encoder);
            }));
  }

  private static long textBytes(ColumnChunk old, Vector values, int count) {
    long bytes = old.byteSize();
    for (int row = 0; row < count; row++) {
      bytes += values.isNull(row) ? 0 : values.strings().length((int) values.values()[row]);
    }
    return bytes;
  }

  /** The general path, which can also split a chunk whose text has grown too long. */
  void updateRowByRow(Chunk chunk, RowChanges.OfChunk changes, List<Chunk> out) {
    int[] changeOfRow = changeOfRow(chunk, changes);
    for (int row = 0; row < chunk.rowCount(); row++) {
      for (int i = 0; i < columns.size(); i++) {
        Vector values = changeOfRow[row] < 0 ? null : changes.valuesOf(i);
        if (values == null) {
          chunk.column(i).read(row, 1, decoded.get(i));
        } else {
          decoded.get(i).slice(values, changeOfRow[row], 1);
        }
      }
      append(new Rows(decoded, 1), out);
    }
    flush(out);
  }

  /** For each row, its place among the changes, or -1. */
  private static int[] changeOfRow(Chunk chunk, RowChanges.OfChunk changes) {
    int[] places = new int[chunk.rowCount()];
    Arrays.fill(places, -1);
    for (int i = 0; i < changes.count(); i++) {
      places[changes.rows()[i]] = i;
    }
    return places;
  }

  /** Replaces the chunks from {@code first} on by as few as hold their rows. */
  void merge(List<Chunk> chunks, int first) {
    assert rowCount == 0;
    int end = chunks.size();
    for (int i = first; i < end; i++) {
      append(chunks.get(i), chunks);
    }
    flush(chunks);
    chunks.subList(first, end).forEach(Chunk::release);
    chunks.subList(first, end).clear();
  }

  /** Adds the rows that remain to {@code out}, as a partial chunk. */
  void flush(List<Chunk> out) {
    if (rowCount > 0) {
      out.add(Chunk.of(columns.size(), rowCount, i -> columns.get(i).seal(encoder)));
      rowCount = 0;
    }
  }
}
