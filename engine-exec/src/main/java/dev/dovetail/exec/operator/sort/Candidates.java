package dev.dovetail.exec.operator.sort;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.order.OrderKey;
import dev.dovetail.exec.order.RowComparator;
import dev.dovetail.exec.order.RowSorter;
import dev.dovetail.exec.order.ValueOrder;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Doubles;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.SlicedBatch;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one thread that may yet be among the first k. When enough have gathered they are
 * sorted and cut back to k, and the last one kept becomes the threshold that later rows must beat.
 * A row that only ties loses, unless its morsel lies earlier in the input.
 *
 * <p>Each row carries its morsel's position in an extra column, to break ties between threads.
 */
final class Candidates {
  /** Surplus rows allowed beyond 2k, so that a tiny k does not mean a sort per batch. */
  private static final int SLACK = 128;

  private final List<SqlType> types;
  private final List<OrderKey> keys;
  private final long limit;
  private final OperatorContext context;
  private final RowComparator comparator;
  private MemoryAccount memory;
  private RowsBuilder held;
  private int mostHeld;
  private @Nullable Rows threshold;

  private final Selection contenders = new Selection();
  private final SelectedBatch selected = new SelectedBatch();
  private final Selection winningRows = new Selection();
  private final SelectedBatch winning = new SelectedBatch();
  private final SelectedBatch first = new SelectedBatch();
  private final Vector scratch = new Vector();
  private final Vector positions = new Vector();
  private final List<Vector> columns = new ArrayList<>();

  Candidates(List<SqlType> inputTypes, List<OrderKey> keys, long limit, OperatorContext context) {
    this.types = withPosition(inputTypes);
    this.keys = keys;
    this.limit = limit;
    this.context = context;
    this.comparator = new RowComparator(keys);
    this.memory = context.memory().temporary();
    this.held = new RowsBuilder(types, memory);
  }

  static List<SqlType> withPosition(List<SqlType> types) {
    return Stream.concat(types.stream(), Stream.of(SqlType.BIGINT)).toList();
  }

  static List<OrderKey> thenPosition(List<OrderKey> keys, int positionColumn) {
    OrderKey position = new OrderKey(positionColumn, ValueOrder.LONG, false, false);
    return Stream.concat(keys.stream(), Stream.of(position)).toList();
  }

  void offer(Batch batch, long position) {
    Batch winners = threshold == null ? batch : beating(batch, position, threshold);
    int count = winners.rowCount();
    if (count == 0) {
      return;
    }
    boolean crowded =
        threshold != null && (count - SLACK) / 2 >= limit && context.settings().fastPaths();
    if (crowded) {
      winners = firstOf(winners);
      count = winners.rowCount();
    }
    columns.clear();
    for (int column = 0; column < types.size() - 1; column++) {
      columns.add(winners.column(column));
    }
    Arrays.fill(positions.reset(count), 0, count, position);
    columns.add(positions);
    held.append(new Rows(columns, count));
    mostHeld = Math.max(mostHeld, held.rowCount());
    if (crowded || (held.rowCount() - SLACK) / 2 >= limit) {
      cutBack();
    }
  }

  /**
   * As a long that orders ascending; the greatest long if there is none, or it is no such value.
   */
  long thresholdOnFirstKey() {
    if (threshold == null || keys.isEmpty()) {
      return Long.MAX_VALUE;
    }
    OrderKey key = keys.getFirst();
    Vector bound = threshold.column(key.column());
    return bound.isNull(0) || !key.order().isOrderOfLongs(bound)
        ? Long.MAX_VALUE
        : bound.values()[0] ^ (key.descending() ? -1 : 0);
  }

  void moveTo(RowsBuilder all) {
    all.append(held.view());
    context.counters().entries.add(mostHeld);
    memory.close();
  }

  /**
   * The first k rows of a batch, found from its keys alone so that no other column of the rest is
   * fetched. Every row beats the threshold when, say, the latest rows of a log are wanted.
   */
  private Batch firstOf(Batch batch) {
    List<Vector> keyColumns = new ArrayList<>();
    List<OrderKey> renumbered = new ArrayList<>();
    for (OrderKey key : keys) {
      renumbered.add(
          new OrderKey(keyColumns.size(), key.order(), key.descending(), key.nullsFirst()));
      keyColumns.add(batch.column(key.column()));
    }
    return first.select(batch, firstRows(new Rows(keyColumns, batch.rowCount()), renumbered));
  }

  private Selection firstRows(Rows rows, List<OrderKey> by) {
    try (MemoryAccount sorting = memory.temporary()) {
      Workers alone = context.workers().alone();
      int[] order = RowSorter.sort(rows, by, 0, context.settings(), alone, sorting).order();
      Selection best = new Selection();
      System.arraycopy(order, 0, best.writable((int) limit), 0, (int) limit);
      return best.setCount((int) limit);
    }
  }

  private Batch beating(Batch batch, long position, Rows last) {
    int losingFrom = position < last.column(types.size() - 1).values()[0] ? 1 : 0;
    int[] rows = contenders.writable(batch.rowCount());
    Batch near =
        selected.select(batch, contenders.setCount(notBehindOnFirstKey(batch, last, rows)));
    int[] winners = winningRows.writable(near.rowCount());
    int count = 0;
    for (int i = 0, end = near.rowCount(); i < end; i++) {
      winners[count] = i;
      count += comparator.compare(near, i, last, 0) < losingFrom ? 1 : 0;
    }
    return winning.select(near, winningRows.setCount(count));
  }

  private int notBehindOnFirstKey(Batch batch, Rows last, int[] rows) {
    if (keys.isEmpty()) {
      return 0;
    }
    OrderKey key = keys.getFirst();
    Vector values = batch.column(key.column());
    Vector bound = last.column(key.column());
    int count = batch.rowCount();
    long flip = key.descending() ? -1 : 0;
    if (context.settings().fastPaths() && !bound.isNull(0)) {
      if (key.order().isOrderOfLongs(values) && key.order().isOrderOfLongs(bound)) {
        return selectAtMost(
            values.values(), values.nulls(), flip, bound.values()[0] ^ flip, count, rows);
      }
      if (key.order() == ValueOrder.FLOATING) {
        long[] sortable = scratch.reset(count);
        for (int i = 0; i < count; i++) {
          sortable[i] = Doubles.sortable(values.values()[i]);
        }
        return selectAtMost(
            sortable,
            values.nulls(),
            flip,
            Doubles.sortable(bound.values()[0]) ^ flip,
            count,
            rows);
      }
    }
    values.prefetchText(count);
    int found = 0;
    for (int i = 0; i < count; i++) {
      if (key.compare(values, i, bound, 0) <= 0) {
        rows[found++] = i;
      }
    }
    return found;
  }

  /** NULLs are let through, for the full comparison to judge. The branch is rarely taken. */
  private static int selectAtMost(
      long[] values, boolean @Nullable [] nulls, long flip, long bound, int count, int[] rows) {
    int found = 0;
    for (int i = 0; i < count; i++) {
      if ((values[i] ^ flip) <= bound || (nulls != null && nulls[i])) {
        rows[found++] = i;
      }
    }
    return found;
  }

  private void cutBack() {
    Rows rows = held.view();
    Selection best = firstRows(rows, thenPosition(keys, types.size() - 1));
    MemoryAccount nextMemory = context.memory().temporary();
    held = new RowsBuilder(types, nextMemory);
    held.append(new SelectedBatch().select(rows, best));
    threshold =
        RowsBuilder.copyOf(
            new SlicedBatch().slice(rows, best.rows()[(int) limit - 1], 1), types, nextMemory);
    memory.close();
    memory = nextMemory;
  }
}
