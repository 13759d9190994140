package dev.dovetail.exec.format;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.file.FilePaths;
import dev.dovetail.exec.format.csv.DelimitedFiles;
import dev.dovetail.exec.storage.Storage;
import dev.dovetail.exec.task.Workers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One or more files of one format, seen as a single table. It keeps nothing open. */
public interface FileSource {
  /**
   * @param target the table that the rows are for, or null to take the columns from the files
   */
  static FileSource open(
      String pathOrGlob,
      Map<String, String> given,
      @Nullable TableSchema target,
      Storage storage,
      Workers workers) {
    FileOptions options = new FileOptions(given);
    List<Path> files = FilePaths.expand(pathOrGlob);
    FileFormat format = FileFormat.toRead(files.getFirst(), options);
    for (Path file : files.subList(1, files.size())) {
      if (FileFormat.toRead(file, options) != format) {
        throw FileErrors.bad(file, "is not in the format " + format + ", as the first file is");
      }
    }
    return switch (format) {
      case CSV -> new DelimitedFiles(files, options, target, storage.pool(), workers);
      case PARQUET, ARROW -> new ColumnarFiles(files, format, options, target, storage);
      case JSON ->
          throw new SqlException(
              ErrorCode.UNSUPPORTED,
              "JSON can be written, but not read: '" + files.getFirst() + "'");
    };
  }

  List<FileColumn> columns();

  /** Appends the given columns of all rows, and returns their number. */
  long load(List<Integer> ordinals, Destination into, Workers workers);
}
