package dev.dovetail.exec.format.json;

import dev.dovetail.exec.kernel.Utf8;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * Fast path: the records of an export differ only in their values. A record is well-formed if it
 * has plain values, and between them the very bytes of one that Jackson has accepted:
 *
 * <pre>
 *   {"id":  7  ,"name":  "Ann"  }\n{
 *   gap 0      gap 1            gap 2, which ends with the next record's brace
 * </pre>
 *
 * <p>Comparing a gap takes a fraction of the time that parsing its key does. Anything else, such as
 * an escape, an exponent or a missing key, is left to Jackson.
 */
final class RecordTemplate {
  static final int NO_MATCH = -1;

  /** Jackson limits the length of a number, so it is asked about the long ones. */
  private static final int MAX_NUMBER_LENGTH = 100;

  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long SIGNS = 0x8080_8080_8080_8080L;
  private static final Text TRUE = Text.of("true".getBytes(StandardCharsets.US_ASCII));
  private static final Text FALSE = Text.of("false".getBytes(StandardCharsets.US_ASCII));
  private static final Text NULL = Text.of("null".getBytes(StandardCharsets.US_ASCII));

  /** Bytes that are compared eight at a time. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Text(long[] words, long lastMask, int length) {
    static Text of(byte[] bytes) {
      long[] words = new long[Math.ceilDiv(bytes.length, Long.BYTES)];
      byte[] padded = Arrays.copyOf(bytes, words.length * Long.BYTES);
      Arrays.setAll(words, i -> Utf8.word(padded, i * Long.BYTES));
      return new Text(
          words, Utf8.maskOfFirst(bytes.length - (words.length - 1) * Long.BYTES), bytes.length);
    }
  }

  /** A value of the model record. */
  record Value(int column, int start) {}

  private final byte[] bytes;
  private final int limit;
  private final int[] columns;
  private final Text[] gaps;

  /**
   * The model starts at {@code from}, and the record after it at {@code next}. The bytes are valid
   * UTF-8, and the one before {@code limit} is no digit.
   */
  RecordTemplate(byte[] bytes, int limit, int from, List<Value> values, int next) {
    this.bytes = bytes;
    this.limit = limit;
    this.columns = values.stream().mapToInt(Value::column).toArray();
    this.gaps = new Text[columns.length + 1];
    int at = from;
    for (int i = 0; i < columns.length; i++) {
      gaps[i] = Text.of(Arrays.copyOfRange(bytes, at, values.get(i).start()));
      at = JsonRecords.endOfValue(bytes, values.get(i).start());
    }
    gaps[columns.length] = Text.of(Arrays.copyOfRange(bytes, at, next + 1));
  }

  /**
   * Shows a record's values, and returns where the next record starts. With {@link #NO_MATCH} it
   * may have shown the first few, as Jackson will again.
   */
  int read(int from, JsonRecords.Visitor visitor) {
    int at = from;
    for (int i = 0; i < columns.length; i++) {
      int start = after(gaps[i], at);
      at = start == NO_MATCH ? NO_MATCH : afterValue(start);
      if (at == NO_MATCH) {
        return NO_MATCH;
      }
      visitor.value(columns[i], start);
    }
    at = after(gaps[columns.length], at);
    return at == NO_MATCH ? NO_MATCH : at - 1;
  }

  private int after(Text expected, int at) {
    long[] words = expected.words();
    int last = words.length - 1;
    if (at + words.length * Long.BYTES >= limit) {
      return NO_MATCH;
    }
    long differences =
        (Utf8.word(bytes, at + last * Long.BYTES) ^ words[last]) & expected.lastMask();
    for (int i = 0; i < last; i++) {
      differences |= Utf8.word(bytes, at + i * Long.BYTES) ^ words[i];
    }
    return differences == 0 ? at + expected.length() : NO_MATCH;
  }

  private int afterValue(int start) {
    return switch (bytes[start]) {
      case '"' -> afterString(start + 1);
      case 't' -> after(TRUE, start);
      case 'f' -> after(FALSE, start);
      case 'n' -> after(NULL, start);
      default -> afterNumber(start);
    };
  }

  /** Looks at eight bytes at a time for a quote, a backslash or a control character. */
  private int afterString(int from) {
    for (int at = from; at + Long.BYTES < limit; at += Long.BYTES) {
      long word = Utf8.word(bytes, at);
      // Subtracting from a byte that is too small sets its top bit.
      long borrows = (word ^ '"' * ONES) - ONES | (word ^ '\\' * ONES) - ONES | word - ' ' * ONES;
      long found = borrows & ~word & SIGNS;
      if (found != 0) {
        int end = at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
        return bytes[end] == '"' ? end + 1 : NO_MATCH;
      }
    }
    return NO_MATCH;
  }

  /** What follows a leading zero, or an exponent, will not match the next gap. */
  private int afterNumber(int start) {
    int first = bytes[start] == '-' ? start + 1 : start;
    int at = bytes[first] == '0' ? first + 1 : afterDigits(first);
    if (at != NO_MATCH && bytes[at] == '.') {
      at = afterDigits(at + 1);
    }
    return at - start > MAX_NUMBER_LENGTH ? NO_MATCH : at;
  }

  private int afterDigits(int from) {
    int at = from;
    while (bytes[at] >= '0' && bytes[at] <= '9') {
      at++;
    }
    return at > from ? at : NO_MATCH;
  }
}
