package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.exec.accumulate.AggregateStates;
import dev.dovetail.exec.hash.GroupTable;
import dev.dovetail.exec.hash.KeyHasher;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Breaker;
import dev.dovetail.exec.pipeline.Lane;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.RangeSource;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.RemappedBatch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.List;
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
 */
public final class HashAggregate implements Breaker {
  private static final int ALWAYS_ARRAY_SLOTS = 1 << 14;
  private static final int MOST_ARRAY_SLOTS = 1 << 25;

  private final Grouping grouping;
  private final long arraySlots;
  private final OperatorContext context;
  private final List<Partial> partials = new CopyOnWriteArrayList<>();
  private int partitions = 1;

  public HashAggregate(Grouping grouping, double estimatedInputRows, OperatorContext context) {
    this.grouping = grouping;
    this.arraySlots =
        (long)
            Math.clamp(
                4 * estimatedInputRows / context.workers().threads(),
                ALWAYS_ARRAY_SLOTS,
                MOST_ARRAY_SLOTS);
    this.context = context;
  }

  /** A table of groups with their states. */
  private final class Partial {
    final GroupTable table;
    final AggregateStates states;
    int[] groupOfRow = {};

    /** The groups sorted by partition, and where each partition starts among them. */
    int[] byPartition = {};

    int[] starts = {};

    Partial(long slots, MemoryAccount memory) {
      table =
          GroupTable.create(grouping.keyShapes(), slots, context.settings().fastPaths(), memory);
      states = grouping.aggregates().newStates(memory);
    }

    int[] assign(Batch keys) {
      if (groupOfRow.length < keys.rowCount()) {
        groupOfRow = new int[Math.max(keys.rowCount(), 2 * groupOfRow.length)];
      }
      table.assign(keys, groupOfRow);
      states.ensureGroups(table.size());
      return groupOfRow;
    }

    void partition() {
      long[] codes = table.codes();
      int groups = table.size();
      starts = new int[partitions + 1];
      for (int group = 0; group < groups; group++) {
        starts[KeyHasher.partition(codes[group], partitions) + 1]++;
      }
      for (int partition = 0; partition < partitions; partition++) {
        starts[partition + 1] += starts[partition];
      }
      int[] ends = starts.clone();
      byPartition = context.memory().newInts(groups);
      for (int group = 0; group < groups; group++) {
        byPartition[ends[KeyHasher.partition(codes[group], partitions)]++] = group;
      }
    }

    GroupBatch newBatch() {
      return grouping.newBatch(table::readKey, states);
    }
  }

  @Override
  public BatchConsumer open(Lane lane) {
    RemappedBatch keys = new RemappedBatch(grouping.keyColumns());
    return new BatchConsumer() {
      private @Nullable Partial partial;

      @Override
      public boolean accept(Batch batch) {
        if (partial == null) {
          partial = new Partial(arraySlots, context.memory());
          partials.add(partial);
        }
        partial.states.add(batch, partial.assign(keys.of(batch)));
        context.counters().countNullKeys(keys);
        return true;
      }
    };
  }

  @Override
  public void finish() {
    long groups = partials.stream().mapToLong(partial -> partial.table.size()).sum();
    context.counters().entries.add(groups);
    if (partials.size() > 1) {
      partitions = Integer.highestOneBit(Math.clamp(groups / context.morselSize() * 2, 1, 1024));
      context
          .workers()
          .forRows(groups)
          .forEach(partials.size(), index -> partials.get(index).partition());
    }
  }

  @Override
  public Source result() {
    if (partials.size() == 1) {
      Partial only = partials.getFirst();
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
      public IntConsumer open(Lane lane, BatchConsumer out) {
        return partition -> {
          try (MemoryAccount memory = context.memory().temporary()) {
            Partial merged = merge(partition, memory);
            merged.newBatch().emit(0, merged.table.size(), context.batchSize(), out);
          }
        };
      }
    };
  }

  private Partial merge(int partition, MemoryAccount memory) {
    Partial merged = new Partial(0, memory);
    int atMost =
        partials.stream()
            .mapToInt(partial -> partial.starts[partition + 1] - partial.starts[partition])
            .sum();
    merged.table.expect(atMost);
    merged.states.ensureGroups(atMost);
    Selection groups = new Selection();
    List<Vector> keys = Stream.generate(Vector::new).limit(grouping.keyColumns().length).toList();
    for (Partial partial : partials) {
      for (int from = partial.starts[partition];
          from < partial.starts[partition + 1];
          from += groups.count()) {
        int count = Math.min(context.batchSize(), partial.starts[partition + 1] - from);
        System.arraycopy(partial.byPartition, from, groups.writable(count), 0, count);
        groups.setCount(count);
        for (int column = 0; column < keys.size(); column++) {
          partial.table.readKey(column, groups, keys.get(column));
        }
        merged.states.merge(
            partial.states, groups.rows(), merged.assign(new Rows(keys, count)), count);
      }
    }
    return merged;
  }
}
