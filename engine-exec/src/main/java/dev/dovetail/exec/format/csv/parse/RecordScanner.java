package dev.dovetail.exec.format.csv.parse;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.format.FileErrors;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields of a block's records, one record at a time. Quoted fields are unescaped where
 * they lie, so every field is a range of the block's bytes and nothing is allocated.
 */
public final class RecordScanner {
  /** The most columns that a file may have. */
  static final int MAX_FIELDS = 100_000;

  private final Path file;
  private final Syntax syntax;
  private final byte[] bytes;
  private final int length;
  private int position;

  /** The delimiters and line breaks among the 64 bytes from {@code endsStart}, as bits. */
  private long ends;

  private int endsStart = -Long.SIZE;
  private long nextLine;
  private long line;
  private int fieldCount;
  private @Nullable SqlException fault;

  /** A start and an end for each field. The start of a quoted field is complemented. */
  private int[] bounds = new int[64];

  public RecordScanner(Path file, Syntax syntax, TextBlock block) {
    this.file = file;
    this.syntax = syntax;
    this.bytes = block.bytes();
    this.length = block.length();
    this.nextLine = block.firstLine();
  }

  /** Moves to the next record, or returns false if there is none. Fails if it is malformed. */
  public boolean next() {
    boolean found = nextEvenIfMalformed();
    if (fault != null) {
      throw fault;
    }
    return found;
  }

  /** Why the current record is malformed, if it is. */
  @Nullable SqlException fault() {
    return fault;
  }

  public boolean nextEvenIfMalformed() {
    fault = null;
    for (; position < length && syntax.startsComment(bytes, position); nextLine++) {
      int end = Syntax.findBreakOr(Syntax.NONE, bytes, position);
      position = Syntax.endsLine(bytes, end) ? end + 1 : end + 2;
    }
    if (position >= length) {
      return false;
    }
    line = nextLine;
    byte delimiter = syntax.delimiter();
    byte quote = syntax.quote();
    int at = position;
    int slot = 0;
    do {
      if (slot == bounds.length) {
        growBounds();
      }
      int opening = bytes[at] == quote || bytes[at] == ' ' ? findOpeningQuote(at) : -1;
      if (opening >= 0) {
        at = readQuoted(opening + 1, slot);
      } else {
        bounds[slot] = at;
        at = endOfField(at);
        bounds[slot + 1] = at;
      }
      slot += 2;
    } while (bytes[at++] == delimiter);
    position = Syntax.endsLine(bytes, at - 1) ? at : at + 1;
    fieldCount = slot / 2;
    nextLine++;
    return true;
  }

  private int endOfField(int start) {
    long ahead = start - endsStart < Long.SIZE ? ends >>> start - endsStart : 0;
    return ahead != 0 ? start + Long.numberOfTrailingZeros(ahead) : findMoreEnds(start);
  }

  private int findMoreEnds(int start) {
    endsStart = Math.max(start, endsStart + Long.SIZE);
    while ((ends = syntax.endsOfFields(bytes, endsStart)) == 0) {
      endsStart += Long.SIZE;
    }
    return endsStart + Long.numberOfTrailingZeros(ends);
  }

  /** The line on which the record starts. */
  public long line() {
    return line;
  }

  /** Whether the record ends in CR or CRLF. */
  public boolean endsInCr() {
    return bytes[position - 1] == '\r' || (position > 1 && bytes[position - 2] == '\r');
  }

  boolean isLastOfBlock() {
    return position >= length;
  }

  public int fieldCount() {
    return fieldCount;
  }

  /** Copies the bounds of the first fields, in the form that {@link FieldGrid} keeps. */
  void copyBounds(int fields, int[] target, int at) {
    System.arraycopy(bounds, 0, target, at, 2 * fields);
  }

  public boolean isQuoted(int field) {
    return bounds[2 * field] < 0;
  }

  public String text(int field) {
    int start = isQuoted(field) ? ~bounds[2 * field] : bounds[2 * field];
    return new String(bytes, start, bounds[2 * field + 1] - start, StandardCharsets.UTF_8);
  }

  /** Whether the fields from this one on are unquoted, and hold spaces at most. */
  public boolean isBlankFrom(int first) {
    for (int field = first; field < fieldCount; field++) {
      if (isQuoted(field)) {
        return false;
      }
      for (int at = bounds[2 * field]; at < bounds[2 * field + 1]; at++) {
        if (bytes[at] != ' ' && bytes[at] != '\t') {
          return false;
        }
      }
    }
    return true;
  }

  private int findOpeningQuote(int fieldStart) {
    int at = skipSpaces(fieldStart);
    return bytes[at] == syntax.quote() && syntax.quote() != Syntax.NONE ? at : -1;
  }

  private int skipSpaces(int from) {
    int at = from;
    while (bytes[at] == ' ' && syntax.delimiter() != ' ') {
      at++;
    }
    return at;
  }

  /** Records the field that starts after a quote, and returns the position of what ends it. */
  private int readQuoted(int start, int slot) {
    int end = start;
    int at = start;
    for (; at < length; at++) {
      if (syntax.escapesNext(bytes, at)) {
        at++;
      } else if (bytes[at] == syntax.quote()) {
        break;
      } else if (Syntax.endsLine(bytes, at)) {
        nextLine++;
      }
      bytes[end++] = bytes[at];
    }
    bounds[slot] = ~start;
    bounds[slot + 1] = end;
    at = at < length ? skipSpaces(at + 1) : length;
    if (at >= length || (bytes[at] != syntax.delimiter() && !Syntax.isBreak(bytes[at]))) {
      fault =
          fault != null
              ? fault
              : FileErrors.atLine(
                  ErrorCode.BAD_FILE,
                  file,
                  line,
                  "field %d goes on after the quote that closes %s; double a quote inside quotes, or add ESCAPE '\\' or QUOTE ''"
                      .formatted(slot / 2 + 1, FileErrors.quote(text(slot / 2))));
      return Syntax.findBreakOr(syntax.delimiter(), bytes, Math.min(at, length - 1));
    }
    return at;
  }

  private void growBounds() {
    if (bounds.length >= 2 * MAX_FIELDS) {
      throw FileErrors.atLine(
          ErrorCode.BAD_FILE, file, line, "the row has more than " + MAX_FIELDS + " fields");
    }
    bounds = Arrays.copyOf(bounds, Math.min(2 * bounds.length, 2 * MAX_FIELDS));
  }
}
