package dev.dovetail.exec.format;

import dev.dovetail.exec.vector.Vector;
import java.io.Closeable;
import java.io.IOException;

/**
 * Reads the splits of one file in batches, for one thread at a time. On a corrupt file any method
 * may fail in any way, which the caller turns into a message.
 */
public interface SplitReader extends Closeable {
  /** Moves to just before a split's first batch. Each call names a later split than the last. */
  void seek(int split) throws IOException;

  /** Moves to the split's next batch and returns its number of rows, or 0 after the last. */
  int next() throws IOException;

  /** Decodes one column of the batch, at most once. The vector is valid until the next batch. */
  Vector column(int column) throws IOException;
}
