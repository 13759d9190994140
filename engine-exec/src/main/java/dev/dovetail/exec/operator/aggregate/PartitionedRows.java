package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.hash.KeyHasher;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.SlicedBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * One thread's input rows, set aside by partition. Rows gather in a block that fits the cache, and
 * each full block is sorted by partition, so that a partition is a slice of every block.
 */
final class PartitionedRows {
  private record Block(Rows rows, int[] starts) {}

  private final List<SqlType> types;
  private final int partitions;
  private final int blockRows;
  private final MemoryAccount memory;
  private final List<Block> blocks = new ArrayList<>();
  private final RowsBuilder open;
  private final Selection order = new Selection();
  private final SelectedBatch sorted = new SelectedBatch();
  private long[] codes = {};

  PartitionedRows(List<SqlType> types, int partitions, OperatorContext context) {
    this.types = types;
    this.partitions = partitions;
    this.blockRows = 2 * context.morselSize();
    this.memory = context.memory();
    this.open = new RowsBuilder(types, memory);
  }

  /** Copies the rows, whose keys have the given codes. */
  void add(Batch batch, long[] keyCodes) {
    codes = memory.grow(codes, open.rowCount() + batch.rowCount());
    System.arraycopy(keyCodes, 0, codes, open.rowCount(), batch.rowCount());
    open.append(batch);
    if (open.rowCount() >= blockRows) {
      closeBlock();
    }
  }

  void closeBlock() {
    int count = open.rowCount();
    int[] starts = sortByPartition(codes, count, partitions, order.writable(count));
    blocks.add(
        new Block(
            RowsBuilder.copyOf(sorted.select(open.view(), order.setCount(count)), types, memory),
            starts));
    open.clear();
  }

  /**
   * A counting sort of the numbers below {@code count}; returns where each partition starts in
   * {@code order}.
   */
  static int[] sortByPartition(long[] codes, int count, int partitions, int[] order) {
    int[] starts = new int[partitions + 1];
    for (int i = 0; i < count; i++) {
      starts[KeyHasher.partition(codes[i], partitions) + 1]++;
    }
    for (int partition = 0; partition < partitions; partition++) {
      starts[partition + 1] += starts[partition];
    }
    int[] ends = starts.clone();
    for (int i = 0; i < count; i++) {
      order[ends[KeyHasher.partition(codes[i], partitions)]++] = i;
    }
    return starts;
  }

  long rowsIn(int partition) {
    return blocks.stream()
        .mapToLong(block -> block.starts()[partition + 1] - block.starts()[partition])
        .sum();
  }

  /** Safe from any thread, once the last block is closed. */
  void read(int partition, Consumer<Batch> reader) {
    SlicedBatch slice = new SlicedBatch();
    for (Block block : blocks) {
      int from = block.starts()[partition];
      if (from < block.starts()[partition + 1]) {
        reader.accept(slice.slice(block.rows(), from, block.starts()[partition + 1] - from));
      }
    }
  }
}
