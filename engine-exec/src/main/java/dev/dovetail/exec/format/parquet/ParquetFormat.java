package dev.dovetail.exec.format.parquet;

import dev.dovetail.exec.format.DataFile;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileFormat;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.RowSink;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.task.Workers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Apache Parquet. */
public final class ParquetFormat implements FileFormat {
  @Override
  public String name() {
    return "PARQUET";
  }

  @Override
  public List<String> extensions() {
    return List.of("parquet");
  }

  /** The byte after Parquet's mark is never a letter or a delimiter, as it would be in a header. */
  @Override
  public boolean hasSignature(String firstBytes) {
    return firstBytes.matches("(?s)PAR[1E][\\x00-\\x08\\x0E-\\x1F].*");
  }

  @Override
  public boolean readsColumnsSeparately() {
    return true;
  }

  @Override
  public List<DataFile> open(
      List<Path> paths, FileOptions options, MemoryPool pool, Workers workers) {
    options.allowOnly(Set.of(), "reading " + name());
    List<DataFile> files = new ArrayList<>();
    for (Path path : paths) {
      workers.cancellation().check();
      files.add(FileErrors.reading(path, this, () -> new ParquetFile(path, pool)));
    }
    return files;
  }

  @Override
  public boolean canWrite(boolean gzipped) {
    return !gzipped;
  }

  @Override
  public Set<String> writeOptions() {
    return Set.of("compression", "row_group_size");
  }

  @Override
  public RowSink newSink(OutputStream out, RowSink.Setup setup) throws IOException {
    return new ParquetSink(out, setup);
  }
}
