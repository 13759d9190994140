package dev.dovetail.exec.operator.join;

import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.Operator;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;

/** Keeps rows that can match nothing, and that the join would not output, out of its build side. */
public record DropNullKeys(int[] keyColumns) implements Operator {
  @Override
  public BatchConsumer open(Driver driver, BatchConsumer out) {
    Selection kept = new Selection();
    SelectedBatch picked = new SelectedBatch();
    return batch -> {
      int count = batch.rowCount();
      int[] rows = kept.setRange(0, count).rows();
      for (int column : keyColumns) {
        boolean[] nulls = batch.column(column).nulls();
        count = nulls == null ? count : Selection.dropFlagged(rows, count, nulls);
      }
      return count == 0 || out.accept(picked.selectAscending(batch, kept.setCount(count)));
    };
  }
}
