package dev.dovetail.exec.format.csv;

import dev.dovetail.exec.format.DataFile;
import dev.dovetail.exec.format.Destination;
import dev.dovetail.exec.format.FileFormat;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.RowSink;
import dev.dovetail.exec.format.text.FirstPassCache;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.task.Workers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/** Delimited text, also gzipped. */
public final class CsvFormat implements FileFormat {
  private final FirstPassCache cache = new FirstPassCache();

  @Override
  public String name() {
    return "CSV";
  }

  @Override
  public List<String> extensions() {
    return List.of("csv");
  }

  @Override
  public List<DataFile> open(
      List<Path> paths, FileOptions options, MemoryPool pool, Workers workers) {
    DelimitedFiles.checkOptions(options);
    Supplier<List<DataFile>> pass =
        () -> new DelimitedFiles(paths, options, null, false, pool, workers).dataFiles();
    // The pass is also what reports dropped rows.
    return options.flag("ignore_errors", false)
        ? pass.get()
        : cache.get(paths, keyOf(options), pass);
  }

  @Override
  public List<DataFile> openOrGuess(
      List<Path> paths, FileOptions options, MemoryPool pool, Workers workers) {
    // These options drop rows by their line numbers, which only a whole pass finds.
    if (!options.flag("ignore_errors", false)
        && Objects.requireNonNullElse(options.count("skip_footer"), 0) == 0
        && cache.isWorthGuessing(paths, keyOf(options))) {
      DelimitedFiles heads = new DelimitedFiles(paths, options, null, true, pool, workers);
      if (heads.allowsGuess()) {
        return heads.dataFiles();
      }
    }
    return open(paths, options, pool, workers);
  }

  private static Object keyOf(FileOptions options) {
    return DelimitedFiles.OPTIONS.stream().map(options::text).toList();
  }

  /** The table's types are known, so the files need no first pass to infer them. */
  @Override
  public long copy(List<Path> paths, FileOptions options, Destination into, Workers workers) {
    return new DelimitedFiles(
            paths, options, into.schema(), false, into.table().storage().pool(), workers)
        .copy(into);
  }

  @Override
  public boolean canWrite(boolean gzipped) {
    return true;
  }

  @Override
  public Set<String> writeOptions() {
    return CsvSink.OPTIONS;
  }

  @Override
  public RowSink newSink(OutputStream out, RowSink.Setup setup) throws IOException {
    return new CsvSink(out, setup);
  }
}
