package dev.dovetail.sql.api;

import dev.dovetail.exec.arrow.ArrowConversion;
import dev.dovetail.exec.vector.Rows;
import dev.dovetail.sql.session.Outcome;
import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** Converts a result to standard Arrow vectors, one batch at a time. */
final class ResultReader extends ArrowReader {
  private final Outcome outcome;

  ResultReader(Outcome outcome, BufferAllocator allocator) {
    super(allocator);
    this.outcome = outcome;
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    prepareLoadNextBatch();
    Rows rows = outcome.next();
    if (rows != null) {
      ArrowConversion.write(rows, getVectorSchemaRoot());
    }
    return rows != null;
  }

  @Override
  public long bytesRead() {
    return 0;
  }

  @Override
  protected Schema readSchema() {
    return ArrowConversion.toSchema(outcome.names(), outcome.types());
  }

  @Override
  protected void closeReadSource() {
    outcome.close();
  }
}
