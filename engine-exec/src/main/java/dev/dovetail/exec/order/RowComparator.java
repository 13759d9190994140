package dev.dovetail.exec.order;

import dev.dovetail.exec.vector.Batch;
import java.util.List;

/** Compares whole rows, key by key. */
public final class RowComparator {
  private final OrderKey[] keys;

  public RowComparator(List<OrderKey> keys) {
    this.keys = keys.toArray(OrderKey[]::new);
  }

  /** Negative if the left row comes first. A column is read only if the keys before it tie. */
  public int compare(Batch left, int leftRow, Batch right, int rightRow) {
    for (OrderKey key : keys) {
      int order =
          key.compare(left.column(key.column()), leftRow, right.column(key.column()), rightRow);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }
}
