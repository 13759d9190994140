package dev.dovetail.exec.io;

import dev.dovetail.exec.vector.Batch;
import java.io.Closeable;
import java.io.IOException;

/** Writes a result in one format. Closing it finishes the file. */
sealed interface RowSink extends Closeable permits CsvSink, JsonLinesSink, ArrowSink {
  void write(Batch rows) throws IOException;
}
