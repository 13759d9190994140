package dev.dovetail.exec.scan;

import dev.dovetail.exec.vector.Vector;

/** A column that is already a vector, as a file's reader or a table function makes it. */
public record DecodedColumn(Vector values) implements ColumnData {
  @Override
  public void read(int from, int count, Vector out) {
    out.slice(values, from, count);
  }

  @Override
  public void gather(int[] rows, int count, Vector out) {
    out.gather(values, rows, count);
  }

  @Override
  public void clearNulls(int from, int count, long[] mask) {
    for (int i = 0; i < count; i++) {
      if (values.isNull(from + i)) {
        mask[i >>> 6] &= ~(1L << i);
      }
    }
  }
}
