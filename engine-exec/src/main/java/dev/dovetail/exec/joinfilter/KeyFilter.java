package dev.dovetail.exec.joinfilter;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.hash.KeyBitmap;
import dev.dovetail.exec.hash.KeyCodes;
import dev.dovetail.exec.hash.KeyPacker;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A set of join keys, or a superset. No key with a NULL is in it. Read-only once built. */
public sealed interface KeyFilter permits BitmapFilter, BloomFilter {
  /**
   * An exact bitmap if the key is one integer of a dense range, and otherwise a Bloom filter.
   *
   * @param freeBits a bitmap up to this size is worth having, however few the keys
   */
  static KeyFilter of(Rows keys, List<SqlType> types, long freeBits, OperatorContext context) {
    KeyCodes integers = asIntegers(keys, types, context.workers());
    if (integers != null
        && context.settings().fastPaths()
        && KeyBitmap.suits(integers.range(), keys.rowCount(), freeBits)) {
      return new BitmapFilter(KeyBitmap.of(integers, context.workers(), context.memory()));
    }
    return BloomFilter.of(keys, types, keys.rowCount(), context);
  }

  /** The values of a key that is one column of plain longs; null for any other key. */
  static @Nullable KeyCodes asIntegers(Rows keys, List<SqlType> types, Workers workers) {
    Vector first = keys.column(0);
    return types.size() == 1 && KeyPacker.isPlainLong(types.getFirst(), first)
        ? KeyCodes.measure(first.values(), first.nulls(), keys.rowCount(), workers)
        : null;
  }

  /** A word for EXPLAIN. */
  String kind();

  long byteSize();

  /** The number of distinct keys, or an upper bound. */
  long keyCount();

  /** False only if the key is one integer, and none lies between these bounds. */
  boolean mayOverlap(long min, long max);

  /**
   * Writes the positions of the rows that may be in the set, and returns how many. Rows with a NULL
   * may pass, and are the caller's to drop.
   *
   * @param scratch as long as the batch
   */
  int select(Batch keys, long[] scratch, int[] positions);
}
