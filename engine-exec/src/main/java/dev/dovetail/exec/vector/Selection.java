package dev.dovetail.exec.vector;

import java.util.Arrays;

/**
 * Row numbers picked from a batch. They may repeat and need not ascend, unless the owner says so.
 */
public final class Selection {
  private int[] rows = {};
  private int count;
  private long version;

  public int[] rows() {
    return rows;
  }

  public int count() {
    return count;
  }

  /** Changes whenever the contents do, so that what is derived from them can be cached. */
  long version() {
    return version;
  }

  /** The array to fill, which keeps its contents. Follow with {@link #setCount}. */
  public int[] writable(int capacity) {
    if (rows.length < capacity) {
      rows = Arrays.copyOf(rows, Math.max(capacity, 2 * rows.length));
    }
    return rows;
  }

  public Selection setCount(int newCount) {
    count = newCount;
    version++;
    return this;
  }

  /** Becomes the consecutive rows that start at {@code from}. */
  public Selection setRange(int from, int newCount) {
    int[] target = writable(newCount);
    for (int i = 0; i < newCount; i++) {
      target[i] = from + i;
    }
    return setCount(newCount);
  }

  /** Becomes {@code picks} with a constant added to each. */
  public Selection setShifted(Selection picks, int by) {
    int[] target = writable(picks.count);
    int[] pickedRows = picks.rows;
    for (int i = 0; i < picks.count; i++) {
      target[i] = pickedRows[i] + by;
    }
    return setCount(picks.count);
  }

  /** Becomes the rows, below {@code rowCount}, whose flag is as wanted. */
  public Selection setWhere(boolean[] flags, boolean wanted, int rowCount) {
    int[] target = writable(rowCount);
    int found = 0;
    for (int row = 0; row < rowCount; row++) {
      target[found] = row;
      found += flags[row] == wanted ? 1 : 0;
    }
    return setCount(found);
  }

  /** Removes the flagged rows from a list, in place, and returns how many are left. */
  public static int dropFlagged(int[] rows, int count, boolean[] flags) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += flags[row] ? 0 : 1;
    }
    return kept;
  }

  /** Moves the picked entries of a list, which ascend, to its front. */
  public static void keepPicked(int[] rows, int[] picks, int count) {
    for (int i = 0; i < count; i++) {
      rows[i] = rows[picks[i]];
    }
  }

  /** Becomes those entries of {@code base} that {@code picks} names. */
  public Selection setComposed(Selection base, Selection picks) {
    int[] target = writable(picks.count);
    int[] baseRows = base.rows;
    int[] pickedRows = picks.rows;
    for (int i = 0; i < picks.count; i++) {
      target[i] = baseRows[pickedRows[i]];
    }
    return setCount(picks.count);
  }
}
