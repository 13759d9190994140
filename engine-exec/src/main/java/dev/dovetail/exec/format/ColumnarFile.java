package dev.dovetail.exec.format;

import dev.dovetail.exec.vector.Batch;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One open file that carries its own types. Any method may fail in any way if it is corrupt. */
public interface ColumnarFile extends AutoCloseable {
  List<FileColumn> columns() throws IOException;

  /**
   * Reads up to {@code maxRows} more rows. Every call must name the same columns.
   *
   * @return the rows, valid until the next call; or null after the last
   */
  @Nullable Batch next(int[] columns, int maxRows) throws IOException;

  @Override
  void close() throws IOException;
}
