package dev.dovetail.exec.operator.project;

import dev.dovetail.exec.eval.CompiledProjection;
import dev.dovetail.exec.eval.Projector;
import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.Operator;

/** Computes one row from each row, in order. Columns that only pass through are not fetched. */
public record ProjectOperator(CompiledProjection expressions) implements Operator {
  @Override
  public BatchConsumer open(Driver driver, BatchConsumer out) {
    Projector projector = expressions.newProjector();
    return batch -> out.accept(projector.project(batch));
  }
}
