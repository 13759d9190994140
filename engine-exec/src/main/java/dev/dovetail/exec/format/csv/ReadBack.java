package dev.dovetail.exec.format.csv;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.format.FileColumn;
import dev.dovetail.exec.format.FileFormat;
import dev.dovetail.exec.format.FileOptions;
import dev.dovetail.exec.format.RowSink;
import dev.dovetail.exec.task.Workers;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Tries the reader's guesses on a CSV file that has just been written. Asking the reader itself
 * keeps the two in step: whatever guess is added to it, a file that it would misread gets the
 * {@link ExactMark}, and every other file stays plain.
 */
final class ReadBack {
  private ReadBack() {}

  /** Whether the first pass finds the header, every row, and text in just the columns of text. */
  static boolean isFaithful(Path file, RowSink.Setup setup, long rows) {
    FileOptions written = setup.options();
    List<String> names = setup.names();
    List<SqlType> types = setup.types();
    Workers workers = setup.workers();
    char delimiter = CsvSink.delimiter(written, FileFormat.extension(setup.path()));
    Map<String, String> undetectable = new HashMap<>();
    for (String name : List.of("quote", "null")) {
      String value = written.text(name);
      if (value != null) {
        undetectable.put(name, value);
      }
    }
    if (DelimiterChoice.CANDIDATES.indexOf(delimiter) < 0) {
      undetectable.put("delimiter", Character.toString(delimiter));
    }
    // Other types are written in forms that have one reading, but for 1.234 and serial dates.
    IntPredicate doubtful =
        i ->
            i < types.size()
                && (types.get(i).isText()
                    || (types.get(i).isNumeric()
                        && (delimiter == ';' || Vocabulary.namesDates(names.get(i)))));
    DelimitedFiles read;
    try {
      read =
          new DelimitedFiles(
              List.of(file),
              new FileOptions(undetectable),
              null,
              doubtful,
              setup.storage().pool(),
              workers);
    } catch (SqlException e) {
      // The mark is never wrong, so it is also added if there is too little memory for this check.
      workers.cancellation().check();
      return false;
    }
    List<FileColumn> columns = read.columns();
    return read.rowCount() == rows
        && columns.size() == types.size()
        && read.dialect().header() != null
        && read.dialect().skipLines() == 0
        // With DELIMITER ';', the reader takes 1.234 as ambiguous, even in a file of one column.
        && (types.size() > 1 ? read.dialect().syntax().delimiter() == delimiter : delimiter != ';')
        && IntStream.range(0, types.size())
            .allMatch(i ->
                columns.get(i).problem() == null
                    && (!types.get(i).isText() || columns.get(i).type().isText()));
  }
}
