package dev.dovetail.exec.format;

import dev.dovetail.exec.vector.Batch;
import java.io.Closeable;
import java.io.IOException;

/** Writes a result in one format. Closing it finishes the file. */
public interface RowSink extends Closeable {
  void write(Batch rows) throws IOException;
}
