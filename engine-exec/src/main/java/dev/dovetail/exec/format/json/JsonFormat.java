package dev.dovetail.exec.format.json;

import dev.dovetail.core.catalog.TableSchema;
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
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A JSON array of objects, or objects one after another as in JSON Lines. Each key is a column.
 *
 * <pre>
 *   JsonBlocks      blocks of whole records                   one thread at a time
 *   JsonRecords     where each value lies, by Jackson         all threads
 *   RecordTemplate  the same, for records like the first      all threads, after a guess
 *   JsonSchema      the keys, each with a JsonEvidence        all threads, first pass
 *   JsonFile        vectors, for a scan or for COPY           all threads, second pass
 * </pre>
 */
public final class JsonFormat implements FileFormat {
  private final FirstPassCache cache = new FirstPassCache();
  private final @Nullable TableSchema target;

  public JsonFormat() {
    this(null);
  }

  private JsonFormat(@Nullable TableSchema target) {
    this.target = target;
  }

  @Override
  public String name() {
    return "JSON";
  }

  @Override
  public List<String> extensions() {
    return List.of("jsonl", "json", "ndjson");
  }

  @Override
  public List<DataFile> open(
      List<Path> paths, FileOptions options, MemoryPool pool, Workers workers) {
    options.allowOnly(Set.of("encoding"), "reading JSON");
    return cache.get(
        paths,
        Optional.ofNullable(options.encoding()),
        () -> new JsonSchema(paths, options.encoding(), false, pool, workers).dataFiles(target));
  }

  @Override
  public List<DataFile> openOrGuess(
      List<Path> paths, FileOptions options, MemoryPool pool, Workers workers) {
    options.allowOnly(Set.of("encoding"), "reading JSON");
    if (cache.isWorthGuessing(paths, Optional.ofNullable(options.encoding()))) {
      JsonSchema heads = new JsonSchema(paths, options.encoding(), true, pool, workers);
      if (heads.allowsGuess()) {
        return heads.dataFiles(null);
      }
    }
    return open(paths, options, pool, workers);
  }

  /** Values are cast from their text, so that no inferred type rounds them on the way. */
  @Override
  public long copy(List<Path> paths, FileOptions options, Destination into, Workers workers) {
    return target == null
        ? new JsonFormat(into.schema()).copy(paths, options, into, workers)
        : FileFormat.super.copy(paths, options, into, workers);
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
