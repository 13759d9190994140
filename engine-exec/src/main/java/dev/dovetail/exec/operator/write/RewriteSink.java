package dev.dovetail.exec.operator.write;

import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.Sink;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.vector.Batch;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;
import dev.dovetail.exec.vector.Vector;
import java.util.concurrent.atomic.LongAdder;

/**
 * Builds a table anew, for UPDATE and DELETE. The input has every row of the table, and one more
 * column, which is true if the statement affects the row.
 */
public final class RewriteSink implements Sink {
  private final TableSink table;
  private final boolean dropAffected;
  private final LongAdder affected = new LongAdder();

  public RewriteSink(TableBuilder table, boolean dropAffected) {
    this.table = new TableSink(table);
    this.dropAffected = dropAffected;
  }

  @Override
  public BatchConsumer open(Driver driver) {
    BatchConsumer out = table.open(driver);
    Selection unaffected = new Selection();
    SelectedBatch kept = new SelectedBatch();
    return batch -> {
      selectUnaffected(batch, unaffected);
      affected.add(batch.rowCount() - unaffected.count());
      if (!dropAffected) {
        return out.accept(batch);
      }
      return unaffected.count() == 0 || out.accept(kept.selectAscending(batch, unaffected));
    };
  }

  private static void selectUnaffected(Batch batch, Selection out) {
    int rowCount = batch.rowCount();
    Vector flags = batch.column(batch.columnCount() - 1);
    int[] rows = out.writable(rowCount);
    int found = 0;
    for (int row = 0; row < rowCount; row++) {
      rows[found] = row;
      found += flags.isNull(row) || flags.values()[row] == 0 ? 1 : 0;
    }
    out.setCount(found);
  }

  @Override
  public void finish() {
    table.finish();
  }

  public long affectedRows() {
    return affected.sum();
  }
}
