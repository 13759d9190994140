package dev.dovetail.exec.file;

import dev.dovetail.exec.format.Destination;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.format.FileSource;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.task.Workers;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** COPY FROM: appends the rows of files to a table, as the types that it declares. */
public final class FileImport {
  private FileImport() {}

  /**
   * Returns the number of rows. After a failure, the builder is good only for closing.
   *
   * @param options their names in lower case
   */
  public static long copy(
      String pathOrGlob, Map<String, String> options, TableBuilder into, Workers workers) {
    return copy(pathOrGlob, options, Destination.allOf(into), workers);
  }

  /** Fills the columns of these ordinals, and leaves the others NULL. */
  public static long copy(
      String pathOrGlob,
      Map<String, String> options,
      TableBuilder into,
      List<Integer> columns,
      Workers workers) {
    return copy(pathOrGlob, options, new Destination(into, columns), workers);
  }

  private static long copy(
      String pathOrGlob, Map<String, String> options, Destination into, Workers workers) {
    FileSource source =
        FileSource.open(pathOrGlob, options, into.schema(), into.table().storage(), workers);
    source.columns().forEach(FileColumn::checkReadable);
    return source.load(IntStream.range(0, source.columns().size()).boxed().toList(), into, workers);
  }
}
