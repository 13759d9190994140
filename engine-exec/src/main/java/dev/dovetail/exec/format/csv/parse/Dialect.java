package dev.dovetail.exec.format.csv.parse;

import dev.dovetail.exec.format.FileColumn;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one delimited file is laid out.
 *
 * @param skipLines lines above the header, or above the first row if there is none
 * @param header the columns' names, or null if the file has none
 * @param startLine rows that start above this line are dropped, as a row of units is
 * @param endLine rows from this line on are dropped, as a footer is
 * @param spareDelimiter whether every row ends in one more delimiter, as in dbgen's files
 * @param nullText the unquoted text that stands for NULL
 * @param trim whether spaces around unquoted text are dropped; around other types they always are
 * @param exact whether every row is data and only text is quoted: see {@code ExactMark}
 * @param rejects the bad rows found so far, or null if a bad row is an error
 */
public record Dialect(
    Path file,
    Syntax syntax,
    long skipLines,
    @Nullable List<String> header,
    long startLine,
    long endLine,
    int width,
    boolean spareDelimiter,
    String nullText,
    boolean trim,
    EmptyRows emptyRows,
    boolean exact,
    @Nullable Rejects rejects) {
  /** What becomes of a row of nothing but delimiters. One that is kept is all NULL. */
  public enum EmptyRows {
    DROP,
    KEEP,
    ASK
  }

  public List<String> names() {
    return FileColumn.usableNames(header != null ? header : Collections.nCopies(width, ""));
  }

  /** Under an odd delimiter, such as a space, other values may need quotes too. */
  boolean quotesMeanText() {
    return exact && Syntax.USUAL_DELIMITERS.indexOf(syntax.delimiter()) >= 0;
  }

  public Dialect endingAt(long line) {
    return new Dialect(
        file,
        syntax,
        skipLines,
        header,
        startLine,
        line,
        width,
        spareDelimiter,
        nullText,
        trim,
        emptyRows,
        exact,
        rejects);
  }
}
