package dev.dovetail.exec.storage;

import dev.dovetail.exec.vector.Vector;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Fast path for changing a few rows of one column of a chunk: its bytes are copied, not decoded and
 * encoded again. It needs numbers or codes without NULLs, and a range that is known afterwards, so
 * no changed row may hold the minimum or the maximum. Otherwise a method returns null.
 */
final class ColumnPatches {
  static final int MAX_ROWS = 256;

  private ColumnPatches() {}

  /** The column without the given rows, which ascend. */
  static @Nullable ColumnChunk delete(ColumnChunk old, int[] rows, ArrowEncoder encoder) {
    if (!canPatch(old, rows, rows.length)) {
      return null;
    }
    long width = widthOf(old);
    return encoder.likeColumn(
        old,
        old.rowCount() - rows.length,
        old.min(),
        old.max(),
        data -> {
          for (int i = 0; i <= rows.length; i++) {
            int from = i == 0 ? 0 : rows[i - 1] + 1;
            int to = i == rows.length ? old.rowCount() : rows[i];
            MemorySegment.copy(
                old.data(), from * width, data, (from - i) * width, (to - from) * width);
          }
        });
  }

  /** The column with new numbers in the given rows. They must fit its width. */
  static @Nullable ColumnChunk update(
      ColumnChunk old, int[] rows, int count, Vector values, ArrowEncoder encoder) {
    if (!canPatch(old, rows, count) || !areNarrow(values, count)) {
      return null;
    }
    long min = Arrays.stream(values.values(), 0, count).reduce(old.min(), Math::min);
    long max = Arrays.stream(values.values(), 0, count).reduce(old.max(), Math::max);
    int width = widthOf(old);
    if (NarrowIntegers.widthOf(min, max) > width) {
      return null;
    }
    return encoder.likeColumn(
        old,
        old.rowCount(),
        min,
        max,
        data -> {
          MemorySegment.copy(old.data(), 0, data, 0, (long) old.rowCount() * width);
          for (int i = 0; i < count; i++) {
            NarrowIntegers.write(
                new long[] {values.values()[i]}, 1, width, data.asSlice((long) rows[i] * width));
          }
        });
  }

  private static boolean canPatch(ColumnChunk old, int[] rows, int count) {
    if (count > MAX_ROWS || old.nullCount() > 0 || widthOf(old) == 0) {
      return false;
    }
    Vector changed = new Vector();
    old.gather(rows, count, changed);
    return old instanceof DoubleChunk
        || Arrays.stream(changed.values(), 0, count)
            .allMatch(value -> old.min() < value && value < old.max());
  }

  private static boolean areNarrow(Vector values, int count) {
    for (int i = 0; i < count; i++) {
      if (values.isNull(i) || values.highAt(i) != values.values()[i] >> 63) {
        return false;
      }
    }
    return true;
  }

  private static int widthOf(ColumnChunk column) {
    return column instanceof DoubleChunk ? Double.BYTES : column.width();
  }
}
