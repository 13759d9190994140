package dev.dovetail.exec.format;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Writes a result in one format. Closing it finishes the file. */
public interface RowSink extends Closeable {
  /**
   * What COPY TO was asked to write. The path gives only the name: rows go to a stream.
   *
   * @param isStream whether the target is a pipe or a device, whose reader may be waiting for rows
   */
  record Setup(
      Path path,
      boolean isStream,
      FileOptions options,
      List<String> names,
      List<SqlType> types,
      Storage storage,
      Workers workers) {}

  void write(Batch rows) throws IOException;
}
