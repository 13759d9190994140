package dev.dovetail.exec.file;

import dev.dovetail.core.error.Cancellation;
import dev.dovetail.exec.format.AddedColumn;
import dev.dovetail.exec.format.DataFile;
import dev.dovetail.exec.format.Destination;
import dev.dovetail.exec.format.FileCopy;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileFormat;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.FileTable;
import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.storage.TableBuilder;
import dev.dovetail.exec.task.Workers;
import java.nio.file.Path;
import java.util.List;

/** The files that a path or glob names, to be queried in FROM or appended to a table by COPY. */
public final class FileImport {
  private final List<Path> paths;
  private final FileOptions options;
  private final FileFormat format;

  private FileImport(UserPath pathOrGlob, FileOptions options, Cancellation cancellation) {
    this.options = options;
    this.paths = pathOrGlob.expand(cancellation);
    this.format = FileFormats.toRead(paths.getFirst(), options);
    for (Path path : paths.subList(1, paths.size())) {
      cancellation.check();
      if (!FileFormats.toRead(path, options).equals(format)) {
        throw FileErrors.bad(
            path, "is not in the format " + format.name() + ", as the first file is");
      }
    }
  }

  /**
   * The files as a table, which the caller must close. Finding the columns of text reads all of it,
   * unless the caller can deal with a {@link dev.dovetail.exec.format.Guess}.
   */
  public static FileTable open(
      UserPath pathOrGlob,
      FileOptions options,
      boolean mayGuess,
      MemoryPool pool,
      Workers workers) {
    FileImport files = new FileImport(pathOrGlob, options, workers.cancellation());
    List<DataFile> opened = files.open(mayGuess, pool, workers);
    boolean isGlob = !files.paths.getFirst().equals(pathOrGlob.forReading());
    return new FileTable(
        pathOrGlob.text(),
        files.format,
        opened,
        AddedColumn.of(opened, files.options, isGlob),
        pool,
        workers);
  }

  /** Files that need not have the same columns are opened apart. */
  private List<DataFile> open(boolean mayGuess, MemoryPool pool, Workers workers) {
    FileOptions own = options.without(AddedColumn.OPTIONS);
    List<List<Path>> groups =
        options.flag("union_by_name", false)
            ? paths.stream().map(List::of).toList()
            : List.of(paths);
    return groups.stream()
        .map(group ->
            mayGuess
                ? format.openOrGuess(group, own, pool, workers)
                : format.open(group, own, pool, workers))
        .flatMap(List::stream)
        .toList();
  }

  /** Returns the number of rows. After a failure, the builder is good only for closing. */
  public static long copy(
      UserPath pathOrGlob, FileOptions options, TableBuilder into, Workers workers) {
    return copy(pathOrGlob, options, into, Destination.allOf(into).ordinals(), workers);
  }

  /** Fills the columns of these ordinals, and leaves the others NULL. */
  public static long copy(
      UserPath pathOrGlob,
      FileOptions options,
      TableBuilder into,
      List<Integer> columns,
      Workers workers) {
    FileImport files = new FileImport(pathOrGlob, options, workers.cancellation());
    Destination destination = new Destination(into, columns);
    if (AddedColumn.OPTIONS.stream().noneMatch(name -> files.options.flag(name, false))) {
      return files.format.copy(
          files.paths, files.options.without(AddedColumn.OPTIONS), destination, workers);
    }
    List<DataFile> opened = files.open(false, into.storage().pool(), workers);
    return FileCopy.append(
        files.format, opened, AddedColumn.of(opened, files.options, false), destination, workers);
  }
}
