package dev.dovetail.exec.order;

import dev.dovetail.core.plan.SortKey;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.Vector;
import java.util.List;

/** A {@link SortKey} whose column is a position in a batch. */
public record OrderKey(int column, ValueOrder order, boolean descending, boolean nullsFirst) {
  public static OrderKey of(SortKey key, int column) {
    return new OrderKey(
        column, ValueOrder.of(key.column().type()), key.descending(), key.nullsFirst());
  }

  public static List<OrderKey> resolve(List<SortKey> keys, Layout layout) {
    return keys.stream().map(key -> of(key, layout.indexOf(key.column()))).toList();
  }

  /** Negative if the left value comes first under this key, and zero for equals or two NULLs. */
  public int compare(Vector left, int leftRow, Vector right, int rightRow) {
    boolean leftNull = left.isNull(leftRow);
    boolean rightNull = right.isNull(rightRow);
    if (leftNull || rightNull) {
      return leftNull == rightNull ? 0 : leftNull == nullsFirst ? -1 : 1;
    }
    int ascending = order.compare(left, leftRow, right, rightRow);
    return descending ? -ascending : ascending;
  }
}
