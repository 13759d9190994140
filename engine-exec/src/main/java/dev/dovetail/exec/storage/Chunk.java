package dev.dovetail.exec.storage;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;

/** Consecutive rows of a table: the unit of encoding, of skipping and of parallel work. */
public final class Chunk {
  public static final int MAX_ROWS = 65_536;

  private final ColumnChunk[] columns;
  private final int rowCount;

  /** By the ordinals of each key. */
  private Map<List<Integer>, KeyFingerprints> fingerprints = new ConcurrentHashMap<>();

  /** Takes over one reference to each column. */
  Chunk(ColumnChunk[] columns, int rowCount) {
    this.columns = columns;
    this.rowCount = rowCount;
  }

  /** Makes a chunk column by column, and frees those made so far if one fails. */
  static Chunk of(int columnCount, int rowCount, IntFunction<ColumnChunk> maker) {
    ColumnChunk[] columns = new ColumnChunk[columnCount];
    int made = 0;
    try {
      for (; made < columnCount; made++) {
        columns[made] = maker.apply(made);
      }
      return new Chunk(columns, rowCount);
    } catch (RuntimeException | Error e) {
      Arrays.stream(columns, 0, made).forEach(ColumnChunk::release);
      throw e;
    }
  }

  public int rowCount() {
    return rowCount;
  }

  int columnCount() {
    return columns.length;
  }

  KeyFingerprints fingerprints(List<Integer> key, ValueHashes hasher) {
    return fingerprints.computeIfAbsent(key, _ -> new KeyFingerprints(hasher.of(this), rowCount));
  }

  long fingerprintBytes() {
    return fingerprints.values().stream().mapToLong(KeyFingerprints::byteSize).sum();
  }

  public ColumnChunk column(int ordinal) {
    return columns[ordinal];
  }

  /** A chunk with its own references to the same columns. */
  Chunk share() {
    Chunk shared = of(columns.length, rowCount, ordinal -> columns[ordinal].retain());
    shared.fingerprints = fingerprints;
    return shared;
  }

  /** Only a builder may call this, on a chunk that no table has yet. */
  void replace(int ordinal, ColumnChunk column) {
    // Codes that only point into a later dictionary share their memory, and hash as before.
    if (column.data().address() != columns[ordinal].data().address()) {
      fingerprints = new ConcurrentHashMap<>();
    }
    columns[ordinal].release();
    columns[ordinal] = column;
  }

  long byteSize() {
    return Arrays.stream(columns).mapToLong(ColumnChunk::byteSize).sum();
  }

  void release() {
    for (ColumnChunk column : columns) {
      column.release();
    }
  }
}
