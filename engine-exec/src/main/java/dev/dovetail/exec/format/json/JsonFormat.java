package dev.dovetail.exec.format.json;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.format.DataFile;
import dev.dovetail.exec.format.FileFormat;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.RowSink;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.task.Workers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;

/** JSON Lines, which can be written but not read. */
public final class JsonFormat implements FileFormat {
  @Override
  public String name() {
    return "JSON";
  }

  @Override
  public List<String> extensions() {
    return List.of("jsonl", "json", "ndjson");
  }

  @Override
  public boolean canRead() {
    return false;
  }

  @Override
  public List<DataFile> open(
      List<Path> paths, FileOptions options, MemoryPool pool, Workers workers) {
    throw new SqlException(
        ErrorCode.UNSUPPORTED, "JSON can be written, but not read: '" + paths.getFirst() + "'");
  }

  @Override
  public boolean canWrite(boolean gzipped) {
    return true;
  }

  @Override
  public RowSink newSink(OutputStream out, RowSink.Setup setup) throws IOException {
    return new JsonLinesSink(out, setup.names(), setup.types());
  }
}
