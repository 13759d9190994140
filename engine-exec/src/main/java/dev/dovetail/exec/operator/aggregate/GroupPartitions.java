package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.exec.hash.GroupTable;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.pipeline.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The groups of all threads, divided by hash so that threads can merge without meeting. Each
 * partition is a morsel of the output: whoever reads it merges what the threads still hold of it,
 * passes it on and forgets it.
 *
 * <p>A thread whose table is full merges it in earlier, taking the lock of one partition at a time.
 */
final class GroupPartitions implements Source {
  private static final int MOST_PARTITIONS = 1024;
  private static final int PARTITIONS_PER_THREAD = 4;

  private final Grouping grouping;
  private final OperatorContext context;
  private final Partition[] partitions;
  private final List<PartitionedGroups> unmerged = Collections.synchronizedList(new ArrayList<>());

  /** The groups that have been merged so far, under this object's lock. */
  private final class Partition {
    final MemoryAccount memory = context.memory().temporary();
    @Nullable HashedGroups merged;

    HashedGroups groups(long expected) {
      if (merged == null) {
        merged =
            new HashedGroups(
                grouping, GroupTable.Sizing.HASHED, context.settings().fastPaths(), memory);
        merged.expect((int) Math.min(expected, 2L * context.morselSize()));
      }
      return merged;
    }
  }

  /** There are enough partitions for each to fit in the cache, and for all threads to have some. */
  GroupPartitions(Grouping grouping, long expectedEntries, OperatorContext context) {
    this.grouping = grouping;
    this.context = context;
    long forCache = expectedEntries / context.morselSize() * 2;
    long forThreads =
        Math.min(
            expectedEntries / context.batchSize(),
            (long) PARTITIONS_PER_THREAD * context.workers().threads());
    this.partitions =
        new Partition
            [Integer.highestOneBit(Math.clamp(Math.max(forCache, forThreads), 1, MOST_PARTITIONS))];
    Arrays.setAll(partitions, _ -> new Partition());
  }

  /** Merges a thread's groups at once, after which their table is no longer needed. */
  void mergeNow(HashedGroups groups, int slot) {
    try (MemoryAccount memory = context.memory().temporary()) {
      PartitionedGroups divided = divide(groups, null, memory);
      // Threads start at different partitions, so that they do not queue behind each other.
      int first = (int) ((long) slot * partitions.length / context.workers().threads());
      for (int i = 0; i < partitions.length; i++) {
        int number = (first + i) % partitions.length;
        synchronized (partitions[number]) {
          divided.mergeInto(partitions[number].groups(divided.entriesIn(number)), number);
        }
      }
    }
  }

  /** Keeps a thread's last groups and rows, to be merged as each partition is read. */
  void mergeLater(HashedGroups groups, @Nullable PartitionedRows rows) {
    groups.states().freeze();
    unmerged.add(divide(groups, rows, context.memory()));
  }

  private PartitionedGroups divide(
      HashedGroups groups, @Nullable PartitionedRows rows, MemoryAccount memory) {
    return new PartitionedGroups(groups, rows, partitions.length, context, memory);
  }

  long mergedGroups() {
    return Stream.of(partitions)
        .mapToLong(each -> each.merged == null ? 0 : each.merged.size())
        .sum();
  }

  @Override
  public int morselCount() {
    return partitions.length;
  }

  @Override
  public IntConsumer open(Driver driver, BatchConsumer out) {
    List<PartitionedGroups> parts = List.copyOf(unmerged);
    return number -> {
      Partition partition = partitions[number];
      HashedGroups merged =
          partition.groups(parts.stream().mapToLong(part -> part.entriesIn(number)).sum());
      parts.forEach(part -> part.mergeInto(merged, number));
      merged.newBatch().emit(0, merged.size(), context.batchSize(), out);
      partition.merged = null;
      partition.memory.close();
    };
  }
}
