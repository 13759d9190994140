package dev.dovetail.exec.format.csv.parse;

import dev.dovetail.exec.format.FileOptions;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Objects;

/**
 * The characters that give delimited text its structure. A quote opens a quoted field only at the
 * start of a field, after any spaces; elsewhere it is data, as in {@code 5" pipe}.
 *
 * @param quote {@link #NONE} if no field is quoted
 * @param escape what precedes a quote inside quotes: usually another quote
 * @param comment what starts a line that is no record, or {@link #NONE}
 */
public record Syntax(byte delimiter, byte quote, byte escape, byte comment) {
  /** As a quote it never matches, since line breaks are looked for first. */
  public static final byte NONE = '\n';

  public static final String USUAL_DELIMITERS = ",\t;|";

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

  /** Multiplying by this moves the high bits of all eight bytes into the highest byte. */
  private static final long GATHER_HIGH_BITS = 0x0002_0408_1020_4081L;

  public static char usualDelimiter(String extension) {
    return switch (extension) {
      case "tsv", "tab" -> '\t';
      case "tbl", "psv" -> '|';
      default -> ',';
    };
  }

  public static Syntax of(char delimiter, FileOptions options) {
    char quote =
        "".equals(options.text("quote"))
            ? (char) NONE
            : Objects.requireNonNullElse(options.character("quote"), '"');
    char escape =
        "".equals(options.text("escape"))
            ? quote
            : Objects.requireNonNullElse(options.character("escape"), quote);
    if (delimiter == quote || delimiter == escape || quote == ' ') {
      throw FileOptions.invalid(
          "quote", "and ESCAPE must differ from the delimiter, and cannot be a space");
    }
    byte comment = commentOf(options);
    if (comment != NONE && (comment == delimiter || comment == quote)) {
      throw FileOptions.invalid("comment", "must differ from the delimiter and the quote");
    }
    return new Syntax((byte) delimiter, (byte) quote, (byte) escape, comment);
  }

  public static byte commentOf(FileOptions options) {
    return (byte) Objects.requireNonNullElse(options.character("comment"), (char) NONE).charValue();
  }

  /** Makes each line a record, whatever quotes it has. */
  public static Syntax lines(byte comment) {
    return new Syntax((byte) ',', NONE, NONE, comment);
  }

  /** Whether the line that starts here is a comment. */
  boolean startsComment(byte[] bytes, int at) {
    return bytes[at] == comment && comment != NONE;
  }

  /**
   * The first position from {@code from} that holds a line break or {@code wanted}. It tests eight
   * bytes at a time, so the data must end in a line break and eight more bytes.
   */
  static int findBreakOr(byte wanted, byte[] bytes, int from) {
    for (int at = from; ; at += Long.BYTES) {
      long word = (long) LONGS.get(bytes, at);
      long found =
          zeroBytes(word ^ wanted * ONES)
              | zeroBytes(word ^ '\n' * ONES)
              | zeroBytes(word ^ '\r' * ONES);
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
  }

  /** A bit for each of the 64 bytes from {@code from} that is a delimiter or a line break. */
  long endsOfFields(byte[] bytes, int from) {
    long bits = 0;
    for (int shift = 0; shift < Long.SIZE; shift += Long.BYTES) {
      long word = (long) LONGS.get(bytes, from + shift);
      // Adding 0x7F carries into a byte's high bit unless its lower bits are all zero.
      long low = word & ~HIGH_BITS;
      long differs =
          (low ^ delimiter * ONES) + ~HIGH_BITS
              & (low ^ '\n' * ONES) + ~HIGH_BITS
              & (low ^ '\r' * ONES) + ~HIGH_BITS;
      bits |= (~(differs | word) & HIGH_BITS) * GATHER_HIGH_BITS >>> 56 << shift;
    }
    return bits;
  }

  /** Flags the lowest zero byte, and perhaps bytes above it. */
  private static long zeroBytes(long word) {
    return (word - ONES) & ~word & HIGH_BITS;
  }

  static boolean isBreak(byte b) {
    return b == '\n' || b == '\r';
  }

  /** Whether a line ends here: CR counts unless LF follows it. */
  static boolean endsLine(byte[] bytes, int at) {
    return bytes[at] == '\n' || (bytes[at] == '\r' && bytes[at + 1] != '\n');
  }

  /** Whether this byte, inside quotes, makes the next one data. */
  boolean escapesNext(byte[] bytes, int at) {
    return bytes[at] == escape && (bytes[at + 1] == quote || bytes[at + 1] == escape);
  }
}
