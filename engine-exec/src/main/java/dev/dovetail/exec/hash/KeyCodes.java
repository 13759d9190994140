package dev.dovetail.exec.hash;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.task.Blocks;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.SlicedBatch;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a build side, as one code per row: what an index or a join filter is built from.
 *
 * @param skipped the rows to leave out, if any
 * @param range bounds on the codes that are not skipped
 * @param ascending true only if no row is skipped, and no code is less than the one before it
 */
@SuppressWarnings("ArrayRecordComponent")
public record KeyCodes(
    long[] codes,
    boolean @Nullable [] skipped,
    int count,
    ColumnStatistics.Range range,
    boolean ascending) {
  /** Rows encoded at a time, so that each column's pass finds the codes in the cache. */
  private static final int BATCH_ROWS = 2048;

  private record Summary(long min, long max, boolean ascending) {}

  /** Finds the range, which is {@code [0, 0]} without codes, and the order, a block at a time. */
  public static KeyCodes measure(
      long[] codes, boolean @Nullable [] skipped, int count, Workers workers) {
    Summary[] blocks = new Summary[Math.ceilDiv(count, Blocks.SIZE)];
    Blocks.forEach(
        workers,
        0,
        count,
        (from, to) -> blocks[from / Blocks.SIZE] = summarize(codes, skipped, from, to));
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    boolean ascending = true;
    for (Summary block : blocks) {
      ascending &= block.ascending() && block.min() >= max;
      min = Math.min(min, block.min());
      max = Math.max(max, block.max());
    }
    ColumnStatistics.Range range =
        min > max ? new ColumnStatistics.Range(0, 0) : new ColumnStatistics.Range(min, max);
    return new KeyCodes(codes, skipped, count, range, ascending);
  }

  private static Summary summarize(long[] codes, boolean @Nullable [] skipped, int from, int to) {
    if (skipped == null && ascend(codes, from, to)) {
      return new Summary(codes[from], codes[to - 1], true);
    }
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int row = from; row < to; row++) {
      if (skipped == null || !skipped[row]) {
        min = Math.min(min, codes[row]);
        max = Math.max(max, codes[row]);
      }
    }
    return new Summary(min, max, false);
  }

  private static boolean ascend(long[] codes, int from, int to) {
    for (int row = from + 1; row < to; row++) {
      if (codes[row] < codes[row - 1]) {
        return false;
      }
    }
    return true;
  }

  /** The codes that {@code encoder} writes for each batch of the keys, computed on all threads. */
  public static long[] encode(
      Rows keys, BiConsumer<Batch, long[]> encoder, Workers workers, MemoryAccount memory) {
    long[] codes = memory.newLongs(keys.rowCount());
    Blocks.forEach(
        workers,
        0,
        codes.length,
        (from, to) -> {
          SlicedBatch batch = new SlicedBatch();
          long[] scratch = new long[Math.min(BATCH_ROWS, to - from)];
          for (int row = from, count; row < to; row += count) {
            count = Math.min(BATCH_ROWS, to - row);
            encoder.accept(batch.slice(keys, row, count), scratch);
            System.arraycopy(scratch, 0, codes, row, count);
          }
        });
    return codes;
  }
}
