package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Selection;
import org.jspecify.annotations.Nullable;

/** One thread's finished table and any rows that it set aside, ready to be read by partition. */
final class PartitionedGroups {
  private final HashedGroups groups;
  private final @Nullable PartitionedRows rows;

  private final OperatorContext context;

  /** The groups sorted by partition, and where each partition starts among them. */
  private final int[] order;

  private final int[] starts;

  PartitionedGroups(
      HashedGroups groups,
      @Nullable PartitionedRows rows,
      int partitions,
      OperatorContext context,
      MemoryAccount memory) {
    this.groups = groups;
    this.rows = rows;

    this.context = context;
    this.order = memory.newInts(groups.size());
    this.starts =
        PartitionedRows.sortByPartition(groups.table().codes(), groups.size(), partitions, order);
    if (rows != null) {
      rows.closeBlock();
    }
  }

  long entriesIn(int partition) {
    return starts[partition + 1] - starts[partition] + (rows == null ? 0 : rows.rowsIn(partition));
  }

  /** Threads may do this for different partitions at once. */
  void mergeInto(HashedGroups merged, int partition) {
    Selection picked = new Selection();
    GroupBatch keys = groups.newBatch();
    for (int from = starts[partition]; from < starts[partition + 1]; from += picked.count()) {
      context.checkCancelled();
      int count = Math.min(context.batchSize(), starts[partition + 1] - from);
      System.arraycopy(order, from, picked.writable(count), 0, count);
      merged.merge(groups, keys, picked.setCount(count));
    }
    if (rows != null) {
      rows.read(partition, merged::add);
    }
  }
}
