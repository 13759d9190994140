package dev.dovetail.exec.accumulate;

import dev.dovetail.core.plan.AggregateFunction;
import dev.dovetail.core.plan.SortKey;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.order.OrderKey;
import dev.dovetail.exec.order.RowComparator;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import dev.dovetail.exec.vector.StringPool;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * STRING_AGG. Each batch's texts, separators and order keys are copied; a group lists its rows of
 * those copies, and sorts and joins them when its result is asked for.
 */
final class StringAggregation implements Accumulator {
  private static final int TEXT = 0;
  private static final int SEPARATOR = 1;
  private static final int ENTRY_BYTES = 32;
  private static final int LIST_BYTES = 64;

  private record Entry(Rows rows, int row) {}

  private final List<ArgumentReader> readers = new ArrayList<>();
  private final List<SqlType> types = new ArrayList<>(List.of(SqlType.VARCHAR, SqlType.VARCHAR));
  private final Comparator<Entry> entryOrder;
  private final MemoryAccount memory;
  private final MemoryAccount sharedMemory;
  private final OperatorContext context;
  private final List<List<Entry>> entries = new ArrayList<>();
  private MemoryAccount entryMemory;

  /** Whether another instance has merged entries of this one, and so keeps their copies alive. */
  private boolean entriesLent;

  static void define(AggregateRegistry registry) {
    registry
        .aggregate("string_agg", "group_concat", "listagg")
        .takes(AggregateFunction.Parameter.TEXT, AggregateFunction.Parameter.SEPARATOR)
        .is(AggregateFunction.Property.ORDERED, AggregateFunction.Property.HOLISTIC)
        .accumulates(StringAggregation::new, StringAggregation::result);
  }

  private StringAggregation(Setup setup) {
    this.memory = setup.memory();
    this.sharedMemory = setup.sharedMemory();
    this.entryMemory = sharedMemory.temporary();
    this.context = setup.context();
    readers.add(setup.reader(TEXT));
    readers.add(setup.reader(SEPARATOR));
    List<OrderKey> keys = new ArrayList<>();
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
      if (!copy.column(TEXT).isNull(i)) {
        entries.get(groupOfRow[i]).add(new Entry(copy, i));
      }
    }
  }

  @Override
  public void merge(Accumulator other, int[] otherGroups, int[] ownGroups, int count) {
    StringAggregation from = (StringAggregation) other;
    from.entriesLent = true;
    for (int i = 0; i < count; i++) {
      entries.get(ownGroups[i]).addAll(from.entries.get(otherGroups[i]));
    }
  }

  void result(int[] groups, int count, Vector out) {
    long[] codes = out.reset(count);
    out.countTextAgainst(sharedMemory);
    StringPool joined = out.resetStrings();
    for (int i = 0; i < count; i++) {
      context.checkCancelled();
      List<Entry> sorted = new ArrayList<>(entries.get(groups[i]));
      if (sorted.isEmpty()) {
        out.writableNulls(count)[i] = true;
        continue;
      }
      sorted.sort(entryOrder);
      TextJoiner joiner = new TextJoiner(joined);
      for (Entry entry : sorted) {
        joiner.add(entry.rows().column(TEXT), entry.rows().column(SEPARATOR), entry.row());
      }
      codes[i] = joiner.finish();
    }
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
