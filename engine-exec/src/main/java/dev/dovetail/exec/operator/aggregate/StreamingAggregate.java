package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.exec.accumulate.AggregateStates;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.Operator;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/**
 * Fast path: the one key is an integer that arrives in order and is never NULL, so a new group
 * starts whenever it changes and no table is needed. Groups leave at the end of each morsel, which
 * bounds the state. Only a morsel's first and last group may go on in another; those are merged
 * apart, and leave after all the rest.
 */
public final class StreamingAggregate implements Operator {
  private final Grouping grouping;
  private final OperatorContext context;

  private final Long2IntOpenHashMap borderGroupOfKey = new Long2IntOpenHashMap();
  private final Groups borders;
  private final AtomicInteger mostGroups = new AtomicInteger();

  public StreamingAggregate(Grouping grouping, OperatorContext context) {
    this.grouping = grouping;
    this.context = context;
    this.borders = new Groups();
  }

  /** Keys and states by group id. */
  private final class Groups {
    final AggregateStates states = grouping.aggregates().newStates(context.memory());
    long[] keys = {};
    int count;

    GroupBatch newBatch() {
      return grouping.newBatch(
          (_, groups, out) ->
              out.gather(new Vector(keys, null, null, null), groups.rows(), groups.count()),
          states);
    }
  }

  @Override
  public BatchConsumer open(Driver driver, BatchConsumer out) {
    Groups groups = new Groups();
    GroupBatch finished = groups.newBatch();
    Selection groupOfRow = new Selection();
    driver.onMorselEnd(() -> {
      if (groups.count > 0) {
        mergeBorders(groups);
        finished.emit(1, groups.count - 1, context.batchSize(), out);
        groups.states.clear();
        groups.count = 0;
      }
    });
    return batch -> {
      int[] ids = groupOfRow.writable(batch.rowCount());
      groups.keys = context.memory().grow(groups.keys, groups.count + (long) batch.rowCount());
      groups.count =
          numberRuns(
              batch.column(grouping.keyColumns()[0]).values(),
              batch.rowCount(),
              groups.keys,
              groups.count,
              ids);
      groups.states.ensureGroups(groups.count);
      groups.states.add(batch, ids);
      return true;
    };
  }

  /** Gives each run of equal values the next id, and returns the number of ids now in use. */
  private static int numberRuns(long[] values, int count, long[] keys, int known, int[] ids) {
    int group = known - 1;
    long previous = known == 0 ? ~values[0] : keys[group];
    for (int i = 0; i < count; i++) {
      long change = values[i] ^ previous;
      group += (int) ((change | -change) >>> 63);
      previous = values[i];
      keys[group] = previous;
      ids[i] = group;
    }
    return group + 1;
  }

  private synchronized void mergeBorders(Groups groups) {
    int[] own = {0, groups.count - 1};
    int[] shared = new int[Math.min(2, groups.count)];
    for (int i = 0; i < shared.length; i++) {
      long key = groups.keys[own[i]];
      shared[i] = borderGroupOfKey.computeIfAbsent(key, (long _) -> borders.count++);
      borders.keys = context.memory().grow(borders.keys, borders.count);
      borders.keys[shared[i]] = key;
    }
    borders.states.ensureGroups(borders.count);
    borders.states.merge(groups.states, own, shared, shared.length);
    context
        .counters()
        .entries
        .add(Math.max(0, groups.count - mostGroups.getAndAccumulate(groups.count, Math::max)));
  }

  /** The groups that lay at the ends of morsels, to be read after all input. */
  public Source borderGroups() {
    return new Source() {
      @Override
      public int morselCount() {
        return 1;
      }

      @Override
      public IntConsumer open(Driver driver, BatchConsumer out) {
        return _ -> borders.newBatch().emit(0, borders.count, context.batchSize(), out);
      }
    };
  }
}
