package dev.dovetail.exec.operator.aggregate;

import dev.dovetail.core.expr.Column;
import dev.dovetail.exec.hash.KeyPacker;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.Operator;
import dev.dovetail.exec.pipeline.OperatorContext;
import dev.dovetail.exec.profile.Counters;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.ColumnShape;
import dev.dovetail.exec.vector.Layout;
import dev.dovetail.exec.vector.PairedBatch;
import dev.dovetail.exec.vector.RemappedBatch;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.List;

/**
 * Finds the first row of each key. Its state grows with the distinct keys, yet it streams: a new
 * key leaves at once, so a LIMIT above can end the scan early. DISTINCT passes only those rows; for
 * {@code count(DISTINCT x)} all rows pass, with a flag that the aggregate then filters by.
 */
public final class DistinctOperator implements Operator {
  private static final long MOST_BITS = 1L << 29;

  private final int[] keyColumns;
  private final boolean flags;
  private final Counters counters;
  private final SeenKeys seen;

  public DistinctOperator(
      Layout input,
      List<Column> keys,
      boolean flags,
      double estimatedKeys,
      OperatorContext context) {
    this.keyColumns = input.indexesOf(keys);
    this.flags = flags;
    this.counters = context.counters();
    List<ColumnShape> shapes = input.keep(keys).shapes();
    KeyPacker packer = context.settings().fastPaths() ? KeyPacker.forShapes(shapes) : null;
    this.seen =
        packer != null && packer.codeCount() <= Math.clamp(128 * estimatedKeys, 1 << 20, MOST_BITS)
            ? new SeenKeyBits(packer, context.memory())
            : new SeenKeyTables(shapes, estimatedKeys, context);
  }

  @Override
  public BatchConsumer open(Driver driver, BatchConsumer out) {
    return new BatchConsumer() {
      private final SeenKeys.Recorder recorder = seen.open(driver.slot());
      private final RemappedBatch keys = new RemappedBatch(keyColumns);
      private final Selection firstRows = new Selection();
      private final SelectedBatch picked = new SelectedBatch();
      private final PairedBatch flagged = new PairedBatch();
      private final Vector flag = new Vector();
      private boolean[] first = {};

      @Override
      public boolean accept(Batch batch) {
        int count = batch.rowCount();
        first = first.length < count ? new boolean[Math.max(count, 2 * first.length)] : first;
        recorder.record(keys.of(batch), first);
        counters.countNullKeys(keys);
        counters.entries.add(firstRows.setWhere(first, true, count).count());
        if (!flags) {
          return firstRows.count() == 0 || out.accept(picked.selectAscending(batch, firstRows));
        }
        long[] values = flag.reset(count);
        for (int row = 0; row < count; row++) {
          values[row] = first[row] ? 1 : 0;
        }
        return out.accept(flagged.of(batch, new Rows(List.of(flag), count)));
      }
    };
  }
}
