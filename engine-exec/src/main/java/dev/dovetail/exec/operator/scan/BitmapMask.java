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
 * Fast path: a bitmap filter on a stored integer of up to 4 bytes tests all of a morsel's rows, 64
 * to a word. That beats testing just the survivors, one by one, while many survive.
 */
final class BitmapMask {
  private static final int BLOCK = 2048;
  private static final int WINDOW_BITS = 256;

  private final KeyBitmap bitmap;
  private final int ordinal;

  /** Whether neighbouring keys lie close together in the bitmap. */
  private final boolean needsNoGather;

  private int[] values = {};
  private final int[] scratch = new int[KeyBitmap.PADDING_WORDS];

  private BitmapMask(KeyBitmap bitmap, int ordinal, boolean needsNoGather) {
    this.bitmap = bitmap;
    this.ordinal = ordinal;
    this.needsNoGather = needsNoGather;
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
    return new BitmapMask(filter.bitmap(), scan.ordinalOf(key), needsNoGather);
  }

  /**
   * Filters the survivors and returns true, unless testing them singly is better or the only way.
   */
  boolean tryToApply(Survivors survivors) {
    Morsel morsel = survivors.morsel();

    // So many rows tested together cost as much as one row tested alone.
    int advantage = needsNoGather && RowMasks.SIMD.isOpen() ? 12 : 4;
    boolean pays = survivors.isMask() && survivors.count() * advantage >= morsel.count();
    NarrowColumn column = pays ? morsel.column(ordinal).narrow() : null;
    if (column == null || column.width() > Integer.BYTES) {
      return false;
    }
    values = values.length == 0 ? new int[BLOCK] : values;
    int min = (int) bitmap.range().min();
    int outside = (int) (bitmap.range().max() - min + 1);
    boolean simd = RowMasks.SIMD.isOpenFor(morsel.count());
    survivors.retainByMask(mask -> {
      morsel.column(ordinal).clearNulls(morsel.from(), morsel.count(), mask);
      for (int start = 0; start < morsel.count(); start += BLOCK) {
        // The last word may take in stale values, for rows whose mask bits are clear anyway.
        int count = Math.min(BLOCK, morsel.count() - start);
        NarrowIntegers.readAsInts(
            column.data(), column.width(), morsel.from() + start, count, values);
        int words = RowMasks.wordsFor(count);
        if (simd) {
          SimdMasks.inBitmap(
              values, words, bitmap.words(), min, outside, scratch, mask, start / Long.SIZE);
        } else {
          toBits(values, min, outside);
          keepSet(values, words, bitmap.words(), mask, start / Long.SIZE);
        }
      }
    });
    return true;
  }

  /** Replaces each key by its bit's number. The compiler vectorizes this unsigned minimum. */
  private static void toBits(int[] values, int min, int outside) {
    for (int i = 0; i < values.length; i++) {
      int bit = values[i] - min;
      values[i] =
          Math.min(bit ^ Integer.MIN_VALUE, outside ^ Integer.MIN_VALUE) ^ Integer.MIN_VALUE;
    }
  }

  private static void keepSet(int[] bits, int words, int[] bitmap, long[] mask, int firstWord) {
    for (int word = 0; word < words; word++) {
      long lower = Integer.toUnsignedLong(lookUp(bits, word * Long.SIZE, bitmap));
      long upper = lookUp(bits, word * Long.SIZE + Integer.SIZE, bitmap);
      mask[firstWord + word] &= upper << Integer.SIZE | lower;
    }
  }

  /** Looks up 32 rows. Collecting them in a long would take a third longer. */
  private static int lookUp(int[] bits, int from, int[] bitmap) {
    int found = 0;
    for (int i = Integer.SIZE - 1; i >= 0; i--) {
      int bit = bits[from + i];
      found += found + (bitmap[bit >>> 5] >>> bit & 1);
    }
    return found;
  }
}
