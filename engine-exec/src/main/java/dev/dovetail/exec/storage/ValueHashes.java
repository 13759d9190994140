package dev.dovetail.exec.storage;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.hash.DistinctSketch;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Doubles;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** 64-bit hashes of stored values, alike for values that SQL's grouping treats as equal. */
final class ValueHashes {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long GOLDEN = 0x9E37_79B9_7F4A_7C15L;
  private static final long NULL_HASH = 0x5851_F42D_4C95_7F2DL;

  private final List<Integer> ordinals;
  private final TableSchema schema;
  private final Vector vector = new Vector();
  private long[] hashes = {};

  /** Hashes rows by the given columns, all from one version of a table. */
  ValueHashes(TableSchema schema, List<Integer> ordinals) {
    this.schema = schema;
    this.ordinals = ordinals;
  }

  /** Distinct combinations of the columns, with NULL counted as a value. */
  static double estimateDistinct(
      TableSchema schema, List<Chunk> chunks, List<Integer> ordinals, Workers workers) {
    return Math.rint(sketch(schema, chunks, ordinals, workers).estimate());
  }

  static DistinctSketch sketch(
      TableSchema schema, List<Chunk> chunks, List<Integer> ordinals, Workers workers) {
    Queue<DistinctSketch> sketches = new ConcurrentLinkedQueue<>();
    workers.forEach(
        chunks.size(),
        _ -> {
          DistinctSketch sketch = new DistinctSketch();
          sketches.add(sketch);
          ValueHashes hasher = new ValueHashes(schema, ordinals);
          return i -> sketch.add(hasher.of(chunks.get(i)), chunks.get(i).rowCount());
        },
        () -> false);
    return sketches.stream().reduce(new DistinctSketch(), DistinctSketch::merge);
  }

  /** A hash for each row, valid until the next call. */
  long[] of(Chunk chunk) {
    int count = chunk.rowCount();
    hashes = hashes.length < count ? new long[count] : hashes;
    Arrays.fill(hashes, 0, count, 0);
    for (int ordinal : ordinals) {
      ColumnChunk column = chunk.column(ordinal);
      column.read(0, count, vector);
      reduceToLongs(column, schema.fields().get(ordinal).type(), count);
      combine(vector.values(), count, hashes);
    }
    return hashes;
  }

  private void reduceToLongs(ColumnChunk column, SqlType type, int count) {
    long[] values = vector.values();
    if (column instanceof TextChunk) {
      StringPool pool = vector.strings();
      for (int i = 0; i < count; i++) {
        values[i] = ofText(pool.bytes(i), pool.start(i), pool.end(i));
      }
    } else if (type.isFloating()) {
      for (int i = 0; i < count; i++) {
        values[i] = Doubles.sortable(values[i]);
      }
    } else if (type.isWideDecimal() && column instanceof WideChunk) {
      // A value that fits a long must hash as it does in a narrow chunk.
      for (int i = 0; i < count; i++) {
        values[i] += mix(vector.highAt(i) ^ values[i] >> 63);
      }
    }
    for (int i = 0; column.nullCount() > 0 && i < count; i++) {
      values[i] = vector.isNull(i) ? NULL_HASH : values[i];
    }
  }

  private static void combine(long[] values, int count, long[] hashes) {
    for (int i = 0; i < count; i++) {
      hashes[i] = mix(hashes[i] + values[i] + GOLDEN);
    }
  }

  /** Hashes a string in a pool, whose padding lets the last word be loaded whole. */
  static long ofText(byte[] bytes, int from, int to) {
    long hash = to - from;
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      hash = fold(hash * GOLDEN ^ (long) LONGS.get(bytes, at));
    }
    return fold(hash * GOLDEN ^ ((long) LONGS.get(bytes, at) & (1L << 8 * (to - at)) - 1));
  }

  private static long fold(long value) {
    return value * NULL_HASH ^ Math.unsignedMultiplyHigh(value, NULL_HASH);
  }

  /** The finalizer of SplitMix64, which maps 0 to 0. */
  private static long mix(long value) {
    long mixed = (value ^ value >>> 30) * 0xBF58_476D_1CE4_E5B9L;
    mixed = (mixed ^ mixed >>> 27) * 0x94D0_49BB_1331_11EBL;
    return mixed ^ mixed >>> 31;
  }
}
