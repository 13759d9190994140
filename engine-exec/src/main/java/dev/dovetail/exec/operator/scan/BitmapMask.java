package dev.dovetail.exec.operator.scan;

import dev.dovetail.core.catalog.ColumnStatistics;
import dev.dovetail.core.expr.Column;
import dev.dovetail.core.plan.Scan;
import dev.dovetail.exec.hash.KeyBitmap;
import dev.dovetail.exec.joinfilter.BitmapFilter;
import dev.dovetail.exec.joinfilter.JoinFilter;
import dev.dovetail.exec.scan.Morsel;
import dev.dovetail.exec.scan.NarrowColumn;
import dev.dovetail.exec.storage.NarrowIntegers;
import org.jspecify.annotations.Nullable;

/**
 * Fast path: a bitmap filter on a stored integer of up to 4 bytes tests all of a morsel's rows with
 * vector instructions. That beats testing just the survivors, one by one, while many survive.
 */
final class BitmapMask {
  private static final int BLOCK = 2048;
  private static final int WINDOW_BITS = 256;

  private final KeyBitmap bitmap;
  private final int ordinal;

  /** How many rows of a vector test cost as much as one row tested alone. */
  private final int advantage;

  private int[] values = {};
  private final int[] scratch = new int[KeyBitmap.PADDING_WORDS];

  private BitmapMask(KeyBitmap bitmap, int ordinal, int advantage) {
    this.bitmap = bitmap;
    this.ordinal = ordinal;
    this.advantage = advantage;
  }

  /** One thread's test, or null if the filter is not of this kind. */
  static @Nullable BitmapMask of(JoinFilter joinFilter, Scan scan) {
    if (!(joinFilter.filter() instanceof BitmapFilter filter
        && joinFilter.keys().getFirst() instanceof Column key)) {
      return null;
    }
    ColumnStatistics.Range range = filter.bitmap().range();
    if (range.min() < Integer.MIN_VALUE || range.max() > Integer.MAX_VALUE) {
      return null;
    }
    boolean needsNoGather =
        scan.statisticsOf(key).sorted() || range.max() - range.min() < WINDOW_BITS;
    return new BitmapMask(filter.bitmap(), scan.ordinalOf(key), needsNoGather ? 12 : 4);
  }

  /**
   * Filters the survivors and returns true, unless testing them singly is better or the only way.
   */
  boolean tryToApply(Survivors survivors) {
    Morsel morsel = survivors.morsel();

    boolean pays = survivors.isMask() && survivors.count() * advantage >= morsel.count();
    NarrowColumn column = pays ? morsel.column(ordinal).narrow() : null;
    if (column == null
        || column.width() > Integer.BYTES
        || !RowMasks.SIMD.isOpenFor(morsel.count())) {
      return false;
    }
    values = values.length == 0 ? new int[BLOCK] : values;
    int min = (int) bitmap.range().min();
    int outside = (int) (bitmap.range().max() - min + 1);
    survivors.retainByMask(mask -> {
      morsel.column(ordinal).clearNulls(morsel.from(), morsel.count(), mask);
      for (int start = 0; start < morsel.count(); start += BLOCK) {
        // The last word may take in stale values, for rows whose mask bits are clear anyway.
        int count = Math.min(BLOCK, morsel.count() - start);
        NarrowIntegers.readAsInts(
            column.data(), column.width(), morsel.from() + start, count, values);
        SimdMasks.inBitmap(
            values,
            RowMasks.wordsFor(count),
            bitmap.words(),
            min,
            outside,
            scratch,
            mask,
            start / Long.SIZE);
      }
    });
    return true;
  }
}
