package dev.dovetail.exec.format.parquet;

import dev.dovetail.exec.format.DataFile;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileFormat;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.task.Workers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Apache Parquet, which can be read but not written. */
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
    return firstBytes.matches("(?s)PAR1[\\x00-\\x08\\x0E-\\x1F].*");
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
}
