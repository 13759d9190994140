package dev.dovetail.exec.format;

import dev.dovetail.exec.memory.MemoryPool;
import dev.dovetail.exec.task.Workers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * A kind of file. To add one, implement this in a package of its own and list it in {@code
 * FileFormats}. FROM, {@code read_<name>}, globs and COPY then work with it.
 */
public interface FileFormat {
  /** In upper case, as messages show it. */
  String name();

  /** The endings of file names, without dots, the usual one first. FORMAT accepts them too. */
  List<String> extensions();

  /** Whether a file's first eight bytes, given as one character each, prove it of this format. */
  default boolean hasSignature(String firstBytes) {
    return false;
  }

  /** Whether a column is read without the others, so that a second scan of a file costs little. */
  default boolean readsColumnsSeparately() {
    return false;
  }

  /** Finds the columns and splits of files that form one table. It leaves nothing open. */
  List<DataFile> open(List<Path> paths, FileOptions options, MemoryPool pool, Workers workers);

  /** As {@link #open}, but the files may have a {@link Guess} if that saves a pass over them. */
  default List<DataFile> openOrGuess(
      List<Path> paths, FileOptions options, MemoryPool pool, Workers workers) {
    return open(paths, options, pool, workers);
  }

  /** COPY FROM: appends the files' rows as the table's types, and returns their number. */
  default long copy(List<Path> paths, FileOptions options, Destination into, Workers workers) {
    MemoryPool pool = into.table().storage().pool();
    List<DataFile> files = open(paths, options, pool, workers);
    return FileCopy.append(
        this, files, Collections.nCopies(files.size(), List.of()), into, workers);
  }

  default boolean canWrite(boolean gzipped) {
    return false;
  }

  /** The options that COPY TO takes, other than FORMAT. */
  default Set<String> writeOptions() {
    return Set.of();
  }

  /** Starts a file. It is called only if {@link #canWrite}. */
  default RowSink newSink(OutputStream out, RowSink.Setup setup) throws IOException {
    throw new UnsupportedOperationException(name() + " cannot be written");
  }

  /** A file's extension in lower case, apart from a last {@code .gz}. */
  static String extension(Path file) {
    String name =
        String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    return name.contains(".") ? name.substring(name.lastIndexOf('.') + 1) : "";
  }
}
