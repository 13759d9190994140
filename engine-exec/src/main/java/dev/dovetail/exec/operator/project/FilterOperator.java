package dev.dovetail.exec.operator.project;

import dev.dovetail.exec.eval.CompiledFilter;
import dev.dovetail.exec.eval.Selector;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.Operator;
import dev.dovetail.exec.vector.SelectedBatch;
import dev.dovetail.exec.vector.Selection;

/**
 * Passes the rows for which every condition is TRUE, in order; UNKNOWN drops a row as FALSE does.
 */
public record FilterOperator(CompiledFilter conditions) implements Operator {
  @Override
  public BatchConsumer open(Driver driver, BatchConsumer out) {
    Selector selector = conditions.newSelector();
    SelectedBatch passed = new SelectedBatch();
    return batch -> {
      Selection rows = selector.select(batch);
      return rows.count() == 0 || out.accept(passed.selectAscending(batch, rows));
    };
  }
}
