package dev.dovetail.exec.accumulate;

import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.expr.Literal;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * FIRST and LAST: the value on the row at one end of each group in the call's order, even if it is
 * NULL. Each group keeps that row's value and order keys. Of rows that tie, FIRST keeps the one
 * that it met first, and LAST the one that it met last.
 */
final class EdgeRow implements Accumulator {
  private final boolean last;
  private final List<SortKey> order;
  private final ArgumentReader filter;
  private final MemoryAccount memory;

  /** The order keys, and then the value. A NULL is a value that is not present. */
  private final List<ArgumentReader> readers = new ArrayList<>();

  private final List<KeptValues> kept = new ArrayList<>();
  private boolean[] hasRow = {};

  EdgeRow(Setup setup, boolean last) {
    this.last = last;
    this.order = setup.call().order();
    this.memory = setup.memory();
    this.filter =
        new ArgumentReader(new Argument(Literal.TRUE, setup.call().filter()), setup.input());
    for (Expr column :
        Stream.concat(order.stream().map(SortKey::column), setup.call().arguments().stream())
            .toList()) {
      Argument argument = Argument.unfiltered(column);
      readers.add(new ArgumentReader(argument, setup.input()));
      kept.add(new KeptValues(setup, argument.shape(setup.input())));
    }
  }

  @Override
  public void grow(int groups) {
    hasRow = memory.grow(hasRow, groups);
    kept.forEach(column -> column.grow(groups));
  }

  @Override
  public void add(Batch batch, int[] groupOfRow) {
    Vector passes = filter.read(batch);
    List<Vector> columns = readers.stream().map(reader -> reader.read(batch)).toList();
    for (int row = 0, count = batch.rowCount(); row < count; row++) {
      int group = groupOfRow[row];
      int lead = 0;
      for (int key = 0; hasRow[group] && lead == 0 && key < order.size(); key++) {
        boolean isNull = columns.get(key).isNull(row);
        lead =
            isNull || !kept.get(key).present()[group]
                ? compareNulls(key, isNull, group)
                : direction(key) * kept.get(key).compare(columns.get(key), row, group);
      }
      if (!passes.isNull(row) && takesOver(lead, group)) {
        for (int column = 0; column < kept.size(); column++) {
          kept.get(column).present()[group] = false;
          if (!columns.get(column).isNull(row)) {
            kept.get(column).set(group, columns.get(column), row);
          }
        }
      }
    }
    kept.forEach(KeptValues::dropReplacedText);
  }

  @Override
  public void merge(Accumulator other, int[] otherGroups, int[] ownGroups, int count) {
    EdgeRow from = (EdgeRow) other;
    for (int i = 0; i < count; i++) {
      int source = otherGroups[i];
      int group = ownGroups[i];
      int lead = 0;
      for (int key = 0; hasRow[group] && lead == 0 && key < order.size(); key++) {
        boolean isNull = !from.kept.get(key).present()[source];
        lead =
            isNull || !kept.get(key).present()[group]
                ? compareNulls(key, isNull, group)
                : direction(key) * kept.get(key).compare(from.kept.get(key), source, group);
      }
      if (from.hasRow[source] && takesOver(lead, group)) {
        for (int column = 0; column < kept.size(); column++) {
          kept.get(column).present()[group] = false;
          if (from.kept.get(column).present()[source]) {
            kept.get(column).set(group, from.kept.get(column), source);
          }
        }
      }
    }
  }

  private int direction(int key) {
    return order.get(key).descending() ? -1 : 1;
  }

  /** Negative if a new row's key comes before the group's, given that one or both are NULL. */
  private int compareNulls(int key, boolean isNull, int group) {
    return isNull != kept.get(key).present()[group]
        ? 0
        : isNull == order.get(key).nullsFirst() ? -1 : 1;
  }

  /**
   * Whether a row that compares so with the group's replaces it. Either way, the group has a row.
   */
  private boolean takesOver(int lead, int group) {
    boolean replaces = !hasRow[group] || (last ? lead >= 0 : lead < 0);
    hasRow[group] = true;
    return replaces;
  }

  void result(int[] groups, int count, Vector out) {
    kept.getLast().write(groups, count, out);
  }

  @Override
  public void clear(int groups) {
    Arrays.fill(hasRow, 0, groups, false);
    kept.forEach(column -> column.clear(groups));
  }
}
