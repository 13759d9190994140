package dev.dovetail.exec.storage;

import dev.dovetail.exec.vector.Batch;
import java.util.function.Consumer;

/** A stretch of a table's rows that can be made without the others, and so on any thread. */
@FunctionalInterface
public interface RowProducer {
  /** Hands the rows to {@code out} in order. Close to {@link Chunk#MAX_ROWS} rows is best. */
  void produce(Consumer<Batch> out);
}
