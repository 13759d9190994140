package dev.dovetail.exec.operator.write;

import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.Sink;
import dev.dovetail.exec.storage.RowChanges;

/** Collects the rows that an UPDATE or a DELETE affects. They may arrive in any order. */
public record ChangeSink(RowChanges changes) implements Sink {
  @Override
  public BatchConsumer open(Driver driver) {
    return batch -> {
      changes.add(batch);
      return true;
    };
  }

  @Override
  public void finish() {}
}
