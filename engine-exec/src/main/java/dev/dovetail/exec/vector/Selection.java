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
