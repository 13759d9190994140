package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.hash.GroupTable;
import dev.dovetail.exec.hash.KeyPacker;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Breaker;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.RangeSource;
import dev.dovetail.exec.pipeline.Source;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.RemappedBatch;
import dev.dovetail.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Aggregation by any keys: one row per distinct key, none before the input has ended. The state
 * grows with the number of groups, and no order survives.
 *
 * <p>Each thread aggregates into a table of its own, which it keeps for all the pipelines that feed
 * this sink. The tables are merged by partition as the result is read: see {@link GroupPartitions}.
 * What it sees of the keys can make a thread change course in three ways:
 *
 * <ul>
 *   <li>The keys fill much of a small range. It changes over to {@link DenseGroups}.
 *   <li>Most rows open a new group, so its table would outgrow the cache only to be merged all over
 *       again. It stops aggregating, and sets its rows aside by partition.
 *   <li>Its table reaches its share of a budget for all threads. It merges the table into the
 *       partitions and starts another. So many threads do not each hold a copy of every group.
 * </ul>
 */
public final class HashAggregate implements Breaker {
  private static final int ALWAYS_ARRAY_SLOTS = 1 << 14;
  private static final int MOST_ARRAY_SLOTS = 1 << 25;

  /**
   * The threads' tables together hold this many morsels of groups, or these copies of each group.
   */
  private static final int BUDGET_IN_MORSELS = 1024;

  private static final int BUDGET_IN_COPIES = 4;

  /** This keeps a table's arrays well below the longest that Java has. */
  private static final int MOST_GROUPS_PER_THREAD = 1 << 25;

  /** Rows are set aside only if so many are expected per group, or fewer, and seen to be. */
  private static final double FEW_EXPECTED_ROWS_PER_GROUP = 12;

  private static final double FEW_SEEN_ROWS_PER_GROUP = 2;

  private final Grouping grouping;
  private final List<SqlType> inputTypes;
  private final long estimatedGroups;
  private final int groupsPerThread;
  private final GroupTable.Sizing sizing;
  private final boolean maySetAside;
  private final OperatorContext context;
  private final @Nullable Local[] localOfSlot;
  private @Nullable GroupPartitions partitions;
  private @Nullable Source result;

  public HashAggregate(
      Grouping grouping,
      List<SqlType> inputTypes,
      double estimatedRows,
      double estimatedGroups,
      OperatorContext context) {
    this.grouping = grouping;
    this.inputTypes = inputTypes;
    this.estimatedGroups = (long) estimatedGroups;
    this.context = context;
    int threads = context.workers().threads();
    this.localOfSlot = new Local[threads];
    double budget =
        Math.max(
            (double) BUDGET_IN_MORSELS * context.morselSize(), BUDGET_IN_COPIES * estimatedGroups);
    this.groupsPerThread = (int) Math.clamp(budget / threads, 1, MOST_GROUPS_PER_THREAD);
    double expectedRows = Math.min(estimatedRows / threads, groupsPerThread);
    this.sizing =
        new GroupTable.Sizing(
            (long) Math.clamp(4 * expectedRows, ALWAYS_ARRAY_SLOTS, MOST_ARRAY_SLOTS),
            (long) Math.min(estimatedGroups, expectedRows));
    this.maySetAside =
        context.settings().fastPaths()
            && estimatedGroups > 12 * context.morselSize()
            && estimatedRows < FEW_EXPECTED_ROWS_PER_GROUP * estimatedGroups;
  }

  /** What one thread holds. */
  private final class Local {
    private final int slot;
    private final RemappedBatch keys = new RemappedBatch(grouping.keyColumns());
    private final Vector codes = new Vector();
    private boolean undecided = maySetAside;
    private long rowsSeen;
    private long rowsSetAside;

    /** Empty once the groups are dense. */
    HashedGroups hashed = newTable(sizing);

    @Nullable DenseGroups dense;
    @Nullable PartitionedRows setAside;

    Local(int slot) {
      this.slot = slot;
    }

    void accept(Batch batch) {
      context.counters().countNullKeys(keys.of(batch));
      if (dense != null) {
        dense.add(keys, batch);
      } else if (setAside != null) {
        hashed.table().encode(keys, codes.reset(batch.rowCount()));
        setAside.add(batch, codes.values());
        rowsSetAside += batch.rowCount();
      } else {
        hashed.add(batch);
        rowsSeen += batch.rowCount();
        changeCourse();
      }
    }

    private void changeCourse() {
      int groups = hashed.size();
      KeyPacker packer = hashed.table().arrayPacker();
      if (packer != null
          && packer.codeCount() <= groupsPerThread
          && DenseGroups.suit(packer, groups, sizing.expectedGroups())) {
        dense = new DenseGroups(packer, hashed, grouping, context);
        replaceTable(GroupTable.Sizing.HASHED);
      } else if (groups > groupsPerThread) {
        partitions((long) groups * localOfSlot.length).mergeNow(hashed, slot);
        replaceTable(sizing);
      } else if (undecided && groups >= context.morselSize()) {
        undecided = false;
        if (packer == null && rowsSeen < FEW_SEEN_ROWS_PER_GROUP * groups) {
          setAside =
              new PartitionedRows(inputTypes, partitions(estimatedGroups).morselCount(), context);
        }
      }
    }

    private void replaceTable(GroupTable.Sizing newSizing) {
      hashed.close();
      hashed = newTable(newSizing);
    }

    long entries() {
      return hashed.size() + rowsSetAside + (dense == null ? 0 : dense.size());
    }
  }

  private HashedGroups newTable(GroupTable.Sizing tableSizing) {
    return new HashedGroups(
        grouping, tableSizing, context.settings().fastPaths(), context.memory());
  }

  /** The first thread that needs partitions decides how many there are. */
  private synchronized GroupPartitions partitions(long expectedEntries) {
    if (partitions == null) {
      partitions = new GroupPartitions(grouping, expectedEntries, context);
    }
    return partitions;
  }

  @Override
  public BatchConsumer open(Driver driver) {
    int slot = driver.slot();
    return batch -> {
      Local local = localOfSlot[slot];
      if (local == null) {
        local = new Local(slot);
        localOfSlot[slot] = local;
      }
      local.accept(batch);
      return true;
    };
  }

  @Override
  public void finish() {
    List<Local> locals = new ArrayList<>();
    List<DenseGroups> dense = new ArrayList<>();
    List<HashedGroups> sparse = new ArrayList<>();
    for (Local local : localOfSlot) {
      if (local != null) {
        locals.add(local);
        if (local.dense != null) {
          dense.add(local.dense);
        } else {
          sparse.add(local.hashed);
        }
      }
    }
    long entries = locals.stream().mapToLong(Local::entries).sum();
    context.counters().entries.add(entries + (partitions == null ? 0 : partitions.mergedGroups()));
    if (!dense.isEmpty()) {
      result = dense.getFirst().mergedWith(dense.subList(1, dense.size()), sparse);
    } else if (partitions == null && sparse.size() == 1) {
      result = unmerged(sparse.getFirst());
    } else {
      GroupPartitions all = partitions(entries);
      context
          .workers()
          .forRows(entries)
          .forEach(
              locals.size(), i -> all.mergeLater(locals.get(i).hashed, locals.get(i).setAside));
      result = all;
    }
  }

  private Source unmerged(HashedGroups groups) {
    return new RangeSource(
        0,
        groups.size(),
        context,
        out -> {
          GroupBatch batch = groups.newBatch();
          return (first, count) -> batch.emit(first, first + count, count, out);
        });
  }

  @Override
  public Source result() {
    return Objects.requireNonNull(result);
  }
}
