package dev.dovetail.exec.operator.write;

import dev.dovetail.exec.pipeline.BatchConsumer;
import dev.dovetail.exec.pipeline.Driver;
import dev.dovetail.exec.pipeline.Sink;
import dev.dovetail.exec.storage.ParallelAppend;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Appends its input to a table that is being built. Each morsel is one part of a {@link
 * ParallelAppend}, so the thread that makes a row also encodes it, and the table has the order that
 * one thread would give it.
 */
public final class TableSink implements Sink {
  private final ParallelAppend append;
  private long rowCount;

  /** The input's first columns are the table's. Any further ones are ignored. */
  public TableSink(TableBuilder table) {
    this.append = table.appendInParallel();
  }

  @Override
  public BatchConsumer open(Driver driver) {
    MorselWriter writer = new MorselWriter(driver);
    driver.onMorselEnd(writer::endMorsel);
    return writer;
  }

  @Override
  public void finish() {
    rowCount = append.finish();
  }

  /** The rows appended, once the sink has finished. */
  public long rowCount() {
    return rowCount;
  }

  private final class MorselWriter implements BatchConsumer {
    private final Driver driver;
    private ParallelAppend.@Nullable Part part;

    MorselWriter(Driver driver) {
      this.driver = driver;
    }

    @Override
    public boolean accept(Batch batch) {
      currentPart().append(batch);
      return true;
    }

    void endMorsel() {
      currentPart().end();
      part = null;
    }

    private ParallelAppend.Part currentPart() {
      if (part == null) {
        part = append.begin(driver.position());
      }
      return part;
    }
  }
}
