package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.accumulate.AggregateStates;
import dev.dovetail.exec.hash.GroupTable;
import dev.dovetail.exec.hash.KeyPacker;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Breaker;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.RangeSource;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.RemappedBatch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Aggregation by any keys: one row per distinct key, none before the input has ended. The state
 * grows with the number of groups, and no order survives.
 *
 * <p>Each thread aggregates into a table of its own. Their groups are then divided by hash into
 * partitions small enough for the cache, and each partition is a morsel of the output: whoever
 * reads it merges it, passes it on and forgets it.
 *
 * <p>When nearly every row opens a new group, a thread's table would outgrow the cache only to be
 * merged all over again. The thread then stops aggregating, and sets its rows aside by partition.
 *
 * <p>When the keys fill much of a small range, the threads change over to {@link DenseGroups}.
 */
public final class HashAggregate implements Breaker {
  private static final int ALWAYS_ARRAY_SLOTS = 1 << 14;
  private static final int MOST_ARRAY_SLOTS = 1 << 25;
  private static final int MOST_PARTITIONS = 1024;

  /** Rows are set aside only if so many are expected per group, or fewer, and seen to be. */
  private static final double FEW_EXPECTED_ROWS_PER_GROUP = 12;

  private static final double FEW_SEEN_ROWS_PER_GROUP = 1.05;

  private final Grouping grouping;
  private final List<SqlType> inputTypes;
  private final GroupTable.Sizing sizing;
  private final boolean maySetAside;
  private final OperatorContext context;
  private final List<Local> locals = new CopyOnWriteArrayList<>();
  private int partitions;

  public HashAggregate(
      Grouping grouping,
      List<SqlType> inputTypes,
      double estimatedRows,
      double estimatedGroups,
      OperatorContext context) {
    this.grouping = grouping;
    this.inputTypes = inputTypes;
    this.context = context;
    double rowsPerThread = estimatedRows / context.workers().threads();
    this.sizing =
        new GroupTable.Sizing(
            (long) Math.clamp(4 * rowsPerThread, ALWAYS_ARRAY_SLOTS, MOST_ARRAY_SLOTS),
            (long) Math.min(estimatedGroups, rowsPerThread));
    this.maySetAside =
        context.settings().fastPaths()
            && estimatedGroups > 12 * context.morselSize()
            && estimatedRows < FEW_EXPECTED_ROWS_PER_GROUP * estimatedGroups;
    this.partitions = partitionsFor((long) estimatedGroups);
  }

  private int partitionsFor(long groups) {
    return Integer.highestOneBit(Math.clamp(groups / context.morselSize() * 2, 1, MOST_PARTITIONS));
  }

  /** A table of groups with their states. */
  private class Groups {
    final GroupTable table;
    final AggregateStates states;
    final RemappedBatch keys = new RemappedBatch(grouping.keyColumns());
    private final Selection groupOfRow = new Selection();

    Groups(GroupTable.Sizing tableSizing, MemoryAccount memory) {
      table =
          GroupTable.create(
              grouping.keyShapes(), tableSizing, context.settings().fastPaths(), memory);
      states = grouping.aggregates().newStates(memory);
    }

    int[] assign(Batch keyColumns) {
      int[] groups = groupOfRow.writable(keyColumns.rowCount());
      table.assign(keyColumns, groups);
      states.ensureGroups(table.size());
      return groups;
    }

    void add(Batch batch) {
      states.add(batch, assign(keys.of(batch)));
    }

    GroupBatch newBatch() {
      return grouping.newBatch(table::readKey, states);
    }
  }

  /** One thread's groups, and the rows that it has set aside. */
  private final class Local extends Groups {
    private final Vector codes = new Vector();
    private boolean undecided = maySetAside;
    private long rowsSeen;
    @Nullable PartitionedRows setAside;
    private @Nullable DenseGroups dense;

    /** The groups sorted by partition, and where each partition starts among them. */
    int[] byPartition = {};

    int[] starts = {};

    Local() {
      super(sizing, context.memory());
    }

    void accept(Batch batch) {
      context.counters().countNullKeys(keys.of(batch));
      if (dense != null) {
        dense.add(keys, batch);
        return;
      }
      if (setAside != null) {
        table.encode(keys, codes.reset(batch.rowCount()));
        setAside.add(batch, codes.values());
        context.counters().entries.add(batch.rowCount());
        return;
      }
      add(batch);
      rowsSeen += batch.rowCount();
      if (undecided && table.size() >= context.morselSize()) {
        undecided = false;
        if (rowsSeen < FEW_SEEN_ROWS_PER_GROUP * table.size() && table.arrayPacker() == null) {
          setAside = new PartitionedRows(inputTypes, partitions, context);
        }
      }
      KeyPacker packer = table.arrayPacker();
      if (packer != null && DenseGroups.suit(packer, table.size())) {
        makeDense(packer);
      }
    }

    DenseGroups makeDense(KeyPacker packer) {
      dense = dense == null ? new DenseGroups(packer, table, states, grouping, context) : dense;
      return dense;
    }

    int groupCount() {
      return dense == null ? table.size() : dense.size();
    }

    void partition() {
      byPartition = context.memory().newInts(table.size());
      starts =
          PartitionedRows.sortByPartition(table.codes(), table.size(), partitions, byPartition);
      if (setAside != null) {
        setAside.closeBlock();
      }
    }

    int entriesIn(int partition) {
      return starts[partition + 1]
          - starts[partition]
          + (setAside == null ? 0 : setAside.rowsIn(partition));
    }

    void mergeInto(Groups merged, int partition) {
      Selection groups = new Selection();
      List<Vector> keyColumns =
          Stream.generate(Vector::new).limit(grouping.keyColumns().length).toList();
      for (int from = starts[partition]; from < starts[partition + 1]; from += groups.count()) {
        context.checkCancelled();
        int count = Math.min(context.batchSize(), starts[partition + 1] - from);
        System.arraycopy(byPartition, from, groups.writable(count), 0, count);
        groups.setCount(count);
        for (int column = 0; column < keyColumns.size(); column++) {
          table.readKey(column, groups, keyColumns.get(column));
        }
        merged.states.merge(
            states, groups.rows(), merged.assign(new Rows(keyColumns, count)), count);
      }
      if (setAside != null) {
        setAside.read(partition, merged::add);
      }
    }
  }

  @Override
  public BatchConsumer open(Driver driver) {
    return new BatchConsumer() {
      private @Nullable Local local;

      @Override
      public boolean accept(Batch batch) {
        if (local == null) {
          local = new Local();
          locals.add(local);
        }
        local.accept(batch);
        return true;
      }
    };
  }

  private boolean anySetAside() {
    return locals.stream().anyMatch(local -> local.setAside != null);
  }

  private boolean needsMerge() {
    return locals.size() != 1 || anySetAside();
  }

  @Override
  public void finish() {
    long groups = locals.stream().mapToLong(Local::groupCount).sum();
    context.counters().entries.add(groups);
    if (locals.stream().anyMatch(local -> local.dense != null)) {
      KeyPacker packer = Objects.requireNonNull(locals.getFirst().table.arrayPacker());
      List<DenseGroups> byThread = locals.stream().map(local -> local.makeDense(packer)).toList();
      byThread.getFirst().absorb(byThread.subList(1, byThread.size()));
    } else if (needsMerge()) {
      partitions = anySetAside() ? partitions : partitionsFor(groups);
      context
          .workers()
          .forRows(groups)
          .forEach(locals.size(), index -> locals.get(index).partition());
    }
  }

  @Override
  public Source result() {
    DenseGroups allGroups = locals.isEmpty() ? null : locals.getFirst().dense;
    if (allGroups != null) {
      return allGroups.result();
    }
    if (!needsMerge()) {
      Local only = locals.getFirst();
      return new RangeSource(
          0,
          only.table.size(),
          context,
          out -> {
            GroupBatch batch = only.newBatch();
            return (first, count) -> batch.emit(first, first + count, count, out);
          });
    }
    return new Source() {
      @Override
      public int morselCount() {
        return partitions;
      }

      @Override
      public IntConsumer open(Driver driver, BatchConsumer out) {
        return partition -> emitPartition(partition, out);
      }
    };
  }

  private void emitPartition(int partition, BatchConsumer out) {
    try (MemoryAccount memory = context.memory().temporary()) {
      int expected =
          Math.min(
              locals.stream().mapToInt(local -> local.entriesIn(partition)).sum(),
              2 * context.morselSize());
      Groups merged = new Groups(GroupTable.Sizing.HASHED, memory);
      merged.table.expect(expected);
      merged.states.ensureGroups(expected);
      locals.forEach(local -> local.mergeInto(merged, partition));
      merged.newBatch().emit(0, merged.table.size(), context.batchSize(), out);
    }
  }
}
