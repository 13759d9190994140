package dev.dovetail.exec.format.csv.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.csv.parse.Dialect.EmptyRows;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a few hundred rows, as ranges of a block's bytes. They are found row by row and
 * then converted column by column, while the bytes are still in the cache.
 */
public final class FieldGrid {
  private static final int MAX_CELLS = 8192;

  private final Dialect dialect;
  private final RecordScanner scanner;
  private final byte[] bytes;
  private final byte[] nullText;
  private final int width;
  private final int[] bounds;
  private final long[] lines;
  private int rowCount;
  private long rejectedWordIndex = -1;
  private long rejectedWord;

  /** The block's rows so far. Each grid but the last is full, so they fill it in a ring. */
  private int rowsOfBlock;

  /** A malformed row, which is reported after the values above it have been checked. */
  private @Nullable SqlException malformed;

  public FieldGrid(Dialect dialect, TextBlock block) {
    this.dialect = dialect;
    this.scanner = new RecordScanner(dialect.file(), dialect.syntax(), block);
    this.bytes = block.bytes();
    this.nullText = dialect.nullText().getBytes(StandardCharsets.UTF_8);
    this.width = dialect.width();
    this.lines = new long[Math.max(16, MAX_CELLS / width)];
    this.bounds = new int[2 * width * lines.length];
  }

  /** Moves to the block's next rows, or returns false if there are none. */
  public boolean next() {
    rowsOfBlock += rowCount;
    rowCount = 0;
    try {
      while (malformed == null && rowCount < lines.length && scanner.nextEvenIfMalformed()) {
        if (isRow()) {
          scanner.copyBounds(width, bounds, 2 * width * rowCount);
          lines[rowCount++] = scanner.line();
        }
      }
    } catch (SqlException e) {
      malformed = e;
    }
    if (rowCount == 0 && malformed != null) {
      throw malformed;
    }
    return rowCount > 0;
  }

  private boolean isRow() {
    if (scanner.line() < dialect.startLine()
        || scanner.line() >= dialect.endLine()
        || isRejected()) {
      return false;
    }
    SqlException fault = scanner.fault();
    if (fault != null) {
      return reject(fault);
    }
    int fields = scanner.fieldCount();
    if ((fields < width || dialect.emptyRows() != EmptyRows.KEEP) && scanner.isBlankFrom(0)) {
      if (fields == width && dialect.emptyRows() == EmptyRows.ASK) {
        throw FileErrors.atLine(
            ErrorCode.BAD_FILE,
            dialect.file(),
            scanner.line(),
            "the row is either empty or all NULL; add the option SKIP_EMPTY_ROWS true to drop such rows, or SKIP_EMPTY_ROWS false to keep them");
      }
      return false;
    }
    boolean hasSpare = fields == width + 1 && scanner.isBlankFrom(width);
    // A row of NULLs has no values that a delimiter could shift.
    if ((fields == width || hasSpare)
        && (hasSpare == dialect.spareDelimiter() || scanner.isBlankFrom(0))) {
      return true;
    }
    String row =
        IntStream.range(0, Math.min(fields, 30))
            .mapToObj(scanner::text)
            .collect(Collectors.joining(Character.toString(dialect.syntax().delimiter())));
    return reject(
        FileErrors.atLine(
            ErrorCode.BAD_FILE,
            dialect.file(),
            scanner.line(),
            "expected %d fields separated by %s%s, but found %d in %s%s"
                .formatted(
                    width,
                    FileErrors.quote(Character.toString(dialect.syntax().delimiter())),
                    dialect.spareDelimiter()
                        ? " and an empty one after them, as in the other rows"
                        : "",
                    fields,
                    FileErrors.quote(row),
                    hint())));
  }

  private boolean isRejected() {
    if (dialect.rejects() != null && scanner.line() / Long.SIZE != rejectedWordIndex) {
      rejectedWordIndex = scanner.line() / Long.SIZE;
      rejectedWord = dialect.rejects().wordOf(scanner.line());
    }
    return (rejectedWord & 1L << scanner.line()) != 0;
  }

  /** Fails, unless bad rows are to be dropped. Then it returns false, as the record is no row. */
  private boolean reject(SqlException reason) {
    if (dialect.rejects() == null) {
      throw reason;
    }
    dialect.rejects().add(scanner.line(), reason);
    return false;
  }

  private String hint() {
    if (scanner.text(0).startsWith("#") && dialect.syntax().comment() == Syntax.NONE) {
      return "; if this line is a comment, add the option COMMENT '#'";
    }
    if (scanner.fieldCount() == width + 1 && scanner.isBlankFrom(width)) {
      return "; a value that holds the delimiter needs quotes";
    }
    if (scanner.line() <= dialect.skipLines() + 2) {
      return "; the options DELIMITER and SKIP say how the file starts";
    }
    return scanner.isLastOfBlock() || scanner.fieldCount() == 1
        ? "; the option SKIP_FOOTER drops lines below the table"
        : "";
  }

  /** Up to so many of the block's last rows, once {@link #next} has returned false. */
  public List<TextRow> lastRows(int count) {
    return IntStream.range(Math.max(0, rowsOfBlock - count), rowsOfBlock)
        .mapToObj(row -> row(row % lines.length))
        .toList();
  }

  public TextRow row(int row) {
    BitSet quoted = new BitSet();
    IntStream.range(0, width).filter(field -> isQuoted(cell(row, field))).forEach(quoted::set);
    List<String> cells =
        IntStream.range(0, width).mapToObj(field -> text(cell(row, field))).toList();
    return new TextRow(line(row), cells, quoted, false);
  }

  public Dialect dialect() {
    return dialect;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int rowCount() {
    return rowCount;
  }

  public long line(int row) {
    return lines[row];
  }

  /** The number by which the other methods know a field. */
  public int cell(int row, int field) {
    return 2 * (row * width + field);
  }

  public int start(int cell) {
    return bounds[cell] ^ bounds[cell] >> 31;
  }

  public int end(int cell) {
    return bounds[cell + 1];
  }

  public boolean isQuoted(int cell) {
    return bounds[cell] < 0;
  }

  boolean isNullText(int cell) {
    int start = bounds[cell];
    return end(cell) - start == nullText.length
        && start >= 0
        && Arrays.equals(bytes, start, end(cell), nullText, 0, nullText.length);
  }

  /** Drops the spaces, tabs and no-break spaces around a field. */
  void trim(int cell) {
    int start = start(cell);
    int end = end(cell);
    while (start < end && (isSpace(start) || (start + 1 < end && isNoBreakSpace(start)))) {
      start += isSpace(start) ? 1 : 2;
    }
    while (start < end && (isSpace(end - 1) || (start + 1 < end && isNoBreakSpace(end - 2)))) {
      end -= isSpace(end - 1) ? 1 : 2;
    }
    bounds[cell] = isQuoted(cell) ? ~start : start;
    bounds[cell + 1] = end;
  }

  /** Runs an action that may trim fields, and then gives them their spaces back. */
  void undoingTrims(Runnable action) {
    int[] before = bounds.clone();
    action.run();
    System.arraycopy(before, 0, bounds, 0, bounds.length);
  }

  private boolean isSpace(int at) {
    return bytes[at] == ' ' || bytes[at] == '\t';
  }

  private boolean isNoBreakSpace(int at) {
    return bytes[at] == (byte) 0xC2 && bytes[at + 1] == (byte) 0xA0;
  }

  /** Trims a field that is not text, and says whether a value is left. */
  public boolean trimToValue(int cell) {
    trim(cell);
    return start(cell) < end(cell) && !isNullText(cell);
  }

  public String text(int cell) {
    return new String(bytes, start(cell), end(cell) - start(cell), StandardCharsets.UTF_8);
  }
}
