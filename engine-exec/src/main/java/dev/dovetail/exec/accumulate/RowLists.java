package dev.dovetail.exec.accumulate;

import dev.dovetail.core.expr.Expr;
import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.order.OrderKey;
import dev.dovetail.exec.order.RowComparator;
import dev.dovetail.exec.order.ValueOrder;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Boxing;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Every row of each group, for functions that need them all in order, whatever their types. Each
 * batch's arguments and order keys are copied; a group lists its rows of those copies, and sorts
 * them when its result is asked for.
 */
final class RowLists implements Accumulator {
  private static final int ENTRY_BYTES = 32;
  private static final int LIST_BYTES = 64;

  /** A row of a copy, whose first columns are the call's arguments. */
  record Entry(Rows rows, int row) {}

  private final List<ArgumentReader> readers = new ArrayList<>();
  private final List<SqlType> types = new ArrayList<>();
  private final Comparator<Entry> entryOrder;
  private final MemoryAccount memory;
  private final MemoryAccount sharedMemory;
  private final OperatorContext context;
  private final List<List<Entry>> entries = new ArrayList<>();
  private MemoryAccount entryMemory;

  /** Whether another instance has merged entries of this one, and so keeps their copies alive. */
  private boolean entriesLent;

  /** The rows of an ORDERED function are sorted by the call's order, and others by their value. */
  RowLists(Setup setup) {
    this.memory = setup.memory();
    this.sharedMemory = setup.sharedMemory();
    this.entryMemory = sharedMemory.temporary();
    this.context = setup.context();
    for (Expr argument : setup.call().arguments()) {
      readers.add(setup.reader(readers.size()));
      types.add(argument.type());
    }
    List<OrderKey> keys = new ArrayList<>();
    if (!setup.call().function().has(AggregateFunction.Property.ORDERED)) {
      keys.add(new OrderKey(0, ValueOrder.of(types.getFirst()), false, false));
    }
    for (SortKey key : setup.call().order()) {
      keys.add(OrderKey.of(key, readers.size()));
      readers.add(new ArgumentReader(Argument.unfiltered(key.column()), setup.input()));
      types.add(key.column().type());
    }
    RowComparator comparator = new RowComparator(keys);
    entryOrder =
        (a, b) -> {
          context.checkCancelled();
          return comparator.compare(a.rows(), a.row(), b.rows(), b.row());
        };
  }

  @Override
  public void grow(int groups) {
    memory.reserve((long) LIST_BYTES * Math.max(0, groups - entries.size()));
    while (entries.size() < groups) {
      entries.add(new ArrayList<>());
    }
  }

  @Override
  public void add(Batch batch, int[] groupOfRow) {
    int count = batch.rowCount();
    Rows borrowed = new Rows(readers.stream().map(reader -> reader.read(batch)).toList(), count);
    Rows copy = RowsBuilder.copyOf(borrowed, types, entryMemory);
    entryMemory.reserve((long) ENTRY_BYTES * count);
    for (int i = 0; i < count; i++) {
      if (!copy.column(0).isNull(i)) {
        entries.get(groupOfRow[i]).add(new Entry(copy, i));
      }
    }
  }

  @Override
  public void merge(Accumulator other, int[] otherGroups, int[] ownGroups, int count) {
    RowLists from = (RowLists) other;
    from.entriesLent = true;
    for (int i = 0; i < count; i++) {
      entries.get(ownGroups[i]).addAll(from.entries.get(otherGroups[i]));
    }
  }

  /** The group's rows in order, without those whose first argument is NULL. */
  List<Entry> sorted(int group) {
    context.checkCancelled();
    List<Entry> sorted = new ArrayList<>(entries.get(group));
    sorted.sort(entryOrder);
    return sorted;
  }

  boolean areTied(Entry left, Entry right) {
    return entryOrder.compare(left, right) == 0;
  }

  /** The first argument of a row, boxed. */
  Object valueOf(Entry entry) {
    return Objects.requireNonNull(
        Boxing.get(entry.rows().column(0), entry.row(), types.getFirst()));
  }

  /** Writes a value of the first argument's type for each group, or NULL if it has no row. */
  void write(Function<List<Entry>, Object> result, int[] groups, int count, Vector out) {
    List<@Nullable Object> results = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      results.add(entries.get(groups[i]).isEmpty() ? null : result.apply(sorted(groups[i])));
    }
    countTextOf(out);
    Boxing.fill(out, results, types.getFirst());
  }

  /** Makes the query pay for a result's text. */
  void countTextOf(Vector out) {
    out.countTextAgainst(sharedMemory);
  }

  @Override
  public void clear(int groups) {
    entries.forEach(List::clear);
    if (!entriesLent) {
      entryMemory.close();
    }
    entryMemory = sharedMemory.temporary();
    entriesLent = false;
  }
}
