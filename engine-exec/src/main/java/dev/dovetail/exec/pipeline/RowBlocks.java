package dev.dovetail.exec.pipeline;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.task.Blocks;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.RowsBuilder;
import dev.dovetail.exec.vector.SlicedBatch;
import dev.dovetail.exec.vector.VectorConcatenation;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Rows in the blocks where threads wrote them. A <em>run</em> is what one morsel put in one block,
 * and the runs in order of their morsels give the rows their numbers:
 *
 * <pre>
 *   thread A's block   | morsel 0 | morsel 2   | morsel 3 |
 *   thread B's block   | morsel 1       | morsel 4 |
 * </pre>
 *
 * <p>Whatever reads in order, such as a LIMIT or a shared subplan, reads the blocks where they lie.
 * Joins, sorts and windows fetch rows at random, and for them the blocks are {@link #concatenate
 * concatenated}. That moves each value's 8-byte slot, and no text. Finding a row's block would make
 * every fetch slower, which soon costs more than the move: see {@code ./dev jmh Gather}.
 */
public final class RowBlocks {
  /** The rows {@code [from, from + count)} of a block, from the morsel at {@code position}. */
  record Run(long position, Rows block, int from, int count) {}

  private interface SliceConsumer {
    /** Takes rows of a block, the first being number {@code row}; returns whether to go on. */
    boolean accept(Rows block, int from, int count, int row);
  }

  private final List<SqlType> types;
  private final OperatorContext context;
  private List<Run> runs;

  /** The number of each run's first row, and then the number of rows. */
  private int[] firstRows;

  RowBlocks(List<SqlType> types, List<Run> unordered, OperatorContext context) {
    this.types = types;
    this.context = context;
    this.runs = unordered.stream().sorted(Comparator.comparingLong(Run::position)).toList();
    this.firstRows = new int[runs.size() + 1];
    for (int run = 0; run < runs.size(); run++) {
      firstRows[run + 1] = firstRows[run] + runs.get(run).count();
    }
  }

  public int rowCount() {
    return firstRows[runs.size()];
  }

  /** A source of the rows {@code [from, to)}, for the operator that has this context. */
  public Source read(int from, int to, OperatorContext reader) {
    return new RangeSource(
        from,
        to,
        reader,
        out -> {
          SlicedBatch batch = new SlicedBatch();
          SliceConsumer push = (block, at, count, _) -> out.accept(batch.slice(block, at, count));
          return (first, count) -> forEachSlice(first, first + count, push);
        });
  }

  /**
   * Makes the rows one block, on all threads, and frees the others. Nothing may be reading them.
   */
  public Rows concatenate() {
    if (runs.isEmpty()) {
      return new RowsBuilder(types, context.memory()).finish();
    }
    if (!isOneBlockInOrder()) {
      List<Rows> blocks = runs.stream().filter(run -> run.from() == 0).map(Run::block).toList();
      Rows whole = copyToOneBlock(blocks);
      context.memory().release(blocks.stream().mapToLong(Rows::slotBytes).sum());
      runs = List.of(new Run(0, whole, 0, whole.rowCount()));
      firstRows = new int[] {0, whole.rowCount()};
    }
    return runs.getFirst().block();
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isOneBlockInOrder() {
    for (int run = 0; run < runs.size(); run++) {
      if (runs.get(run).block() != runs.getFirst().block()
          || runs.get(run).from() != firstRows[run]) {
        return false;
      }
    }
    return true;
  }

  private Rows copyToOneBlock(List<Rows> blocks) {
    Workers workers = context.workers().forRows(rowCount());
    VectorConcatenation[] columns = new VectorConcatenation[types.size()];
    workers.forEach(
        columns.length,
        column ->
            columns[column] =
                new VectorConcatenation(
                    blocks.stream().map(block -> block.column(column)).toList(),
                    rowCount(),
                    context.memory()));
    SliceConsumer copy =
        (block, from, count, row) -> {
          for (int column = 0; column < columns.length; column++) {
            columns[column].put(block.column(column), from, count, row);
          }
          return true;
        };
    Blocks.forEach(workers, 0, rowCount(), (from, to) -> forEachSlice(from, to, copy));
    return new Rows(Arrays.stream(columns).map(VectorConcatenation::vector).toList(), rowCount());
  }

  /** Returns false if the consumer stopped it. */
  private boolean forEachSlice(int from, int to, SliceConsumer consumer) {
    int found = Arrays.binarySearch(firstRows, from);
    for (int index = found >= 0 ? found : -found - 2, row = from; row < to; index++) {
      Run run = runs.get(index);
      int end = Math.min(to, firstRows[index + 1]);
      if (!consumer.accept(run.block(), run.from() + row - firstRows[index], end - row, row)) {
        return false;
      }
      row = end;
    }
    return true;
  }
}
