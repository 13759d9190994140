package dev.dovetail.exec.format;

import dev.dovetail.exec.scan.ColumnData;
import dev.dovetail.exec.vector.Vector;
import java.util.Arrays;

/**
 * A column of which only the rows that survived a scan's filters were decoded.
 *
 * @param rows ascending; the value of {@code rows[i]} is at position {@code i}
 */
record SparseColumn(Vector values, int[] rows) implements ColumnData {
  @Override
  public void read(int from, int count, Vector out) {
    out.slice(values, Arrays.binarySearch(rows, from), count);
  }

  @Override
  public void gather(int[] wanted, int count, Vector out) {
    int[] positions = new int[count];
    for (int i = 0; i < count; i++) {
      positions[i] =
          count == rows.length && rows[i] == wanted[i] ? i : Arrays.binarySearch(rows, wanted[i]);
    }
    out.gather(values, positions, count);
  }

  @Override
  public void clearNulls(int from, int count, long[] mask) {
    for (int i = 0; i < rows.length; i++) {
      int bit = rows[i] - from;
      if (bit >= 0 && bit < count && values.isNull(i)) {
        mask[bit >>> 6] &= ~(1L << bit);
      }
    }
  }
}
