package dev.dovetail.exec.format.arrow;

import dev.dovetail.exec.format.DataFile;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileFormat;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.RowSink;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.task.Workers;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Arrow's IPC format, as a file with a footer or as a stream. */
public final class ArrowFormat implements FileFormat {
  @Override
  public String name() {
    return "ARROW";
  }

  @Override
  public List<String> extensions() {
    return List.of("arrow", "arrows", "feather", "ipc");
  }

  @Override
  public boolean hasSignature(String firstBytes) {
    return firstBytes.startsWith("ARROW1\0") || firstBytes.startsWith("\u00FF\u00FF\u00FF\u00FF");
  }

  @Override
  public List<DataFile> open(
      List<Path> paths, FileOptions options, MemoryPool pool, Workers workers) {
    options.allowOnly(Set.of(), "reading " + name());
    return paths.stream()
        .map(path ->
            FileErrors.<DataFile>reading(
                path, this, () -> new ArrowFile(path, pool, workers.cancellation())))
        .toList();
  }

  @Override
  public boolean canWrite(boolean gzipped) {
    return !gzipped;
  }

  @Override
  public RowSink newSink(OutputStream out, RowSink.Setup setup) {
    boolean asStream = FileFormat.extension(setup.path()).equals("arrows");
    return new ArrowSink(out, setup.names(), setup.types(), setup.storage().allocator(), asStream);
  }
}
