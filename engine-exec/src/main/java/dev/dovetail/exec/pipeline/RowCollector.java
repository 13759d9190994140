package dev.dovetail.exec.pipeline;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.memory.MemoryAccount;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Keeps all its input. Each thread writes the rows that it makes into blocks of its own, and notes
 * which morsel they came from, so that {@link RowBlocks} can give them back in the order that one
 * thread would have produced.
 */
public final class RowCollector implements Breaker {
  private final List<SqlType> types;
  private final OperatorContext context;
  private final Queue<BlockWriter> writers = new ConcurrentLinkedQueue<>();
  private final AtomicLong rowCount = new AtomicLong();
  private @Nullable RowBlocks blocks;

  public RowCollector(List<SqlType> types, OperatorContext context) {
    this.types = types;
    this.context = context;
  }

  @Override
  public BatchConsumer open(Driver driver) {
    BlockWriter writer = new BlockWriter();
    writers.add(writer);
    return batch -> {
      writer.append(batch, driver.position());
      return true;
    };
  }

  @Override
  public void finish() {
    List<RowBlocks.Run> runs = new ArrayList<>();
    for (BlockWriter writer : writers) {
      runs.addAll(writer.finish());
    }
    writers.clear();
    blocks = new RowBlocks(types, runs, context);
    context.counters().entries.add(blocks.rowCount());
  }

  /** Everything collected; available after {@link #finish}. */
  public RowBlocks blocks() {
    return Objects.requireNonNull(blocks);
  }

  /** Everything collected, {@link RowBlocks#concatenate concatenated} for random access. */
  public Rows rows() {
    return blocks().concatenate();
  }

  @Override
  public Source result() {
    return blocks().read(0, blocks().rowCount(), context);
  }

  /** One thread's blocks. The first grows as rows arrive, since most inputs are small. */
  private final class BlockWriter {
    private record RunStart(long position, int row) {}

    private final RowsBuilder block = new RowsBuilder(types, context.memory());
    private final List<RunStart> runsOfBlock = new ArrayList<>();
    private final List<RowBlocks.Run> runs = new ArrayList<>();

    void append(Batch batch, long position) {
      if (block.rowCount() + batch.rowCount() > context.morselSize()) {
        addRuns(block.takeBlock());
        block.ensureCapacity(context.morselSize());
      }
      if (runsOfBlock.isEmpty() || runsOfBlock.getLast().position() != position) {
        runsOfBlock.add(new RunStart(position, block.rowCount()));
      }
      block.append(batch);
    }

    List<RowBlocks.Run> finish() {
      addRuns(block.finish());
      return runs;
    }

    private void addRuns(Rows full) {
      // Rows without columns take no memory, so nothing else would stop them from piling up.
      if (rowCount.addAndGet(full.rowCount()) > MemoryAccount.MAX_ARRAY_LENGTH) {
        throw new SqlException(
            ErrorCode.OUT_OF_MEMORY, "an operator cannot hold more than 2 billion rows");
      }
      for (int i = 0; i < runsOfBlock.size(); i++) {
        RunStart start = runsOfBlock.get(i);
        int end = i + 1 < runsOfBlock.size() ? runsOfBlock.get(i + 1).row() : full.rowCount();
        if (end > start.row()) {
          runs.add(new RowBlocks.Run(start.position(), full, start.row(), end - start.row()));
        }
      }
      runsOfBlock.clear();
    }
  }
}
