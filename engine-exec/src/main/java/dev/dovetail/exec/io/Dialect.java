package dev.dovetail.exec.io;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one delimited file is laid out.
 *
 * @param skipLines lines above the header, or above the first row if there is none
 * @param header the columns' names, or null if the file has none
 * @param nullText the unquoted text that stands for NULL
 * @param trim whether spaces around unquoted text are dropped; around other types they always are
 * @param skipEmptyRows whether a row of nothing but delimiters is dropped, rather than all NULL
 */
record Dialect(
    Path file,
    Syntax syntax,
    long skipLines,
    @Nullable List<String> header,
    int width,
    String nullText,
    boolean trim,
    boolean skipEmptyRows) {
  List<String> names() {
    return FileColumn.usableNames(header != null ? header : Collections.nCopies(width, ""));
  }
}
