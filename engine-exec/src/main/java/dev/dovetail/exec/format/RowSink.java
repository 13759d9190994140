package dev.dovetail.exec.format;

import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.task.Workers;
import dev.dovetail.exec.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a result in one format. Closing it finishes the file. */
public interface RowSink extends Closeable {
  /** What COPY TO was asked to write. The path gives only the name: rows go to a stream. */
  record Setup(
      Path path,
      FileOptions options,
      List<String> names,
      List<SqlType> types,
      Storage storage,
      Workers workers) {}

  /** Copies a finished file with a change. */
  interface Revision {
    void copy(InputStream from, OutputStream to) throws IOException;
  }

  void write(Batch rows) throws IOException;

  /** Once closed: a change to make before the file replaces the target, or null if it is good. */
  default @Nullable Revision review() {
    return null;
  }
}
