package dev.dovetail.exec.kernel;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.base.ParserBase;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.Arrays;

/**
 * JSON as UTF-8 bytes. Jackson checks the grammar and says where each value starts. A value is then
 * passed around as a range of the bytes, so numbers keep their digits and no tree is built.
 */
public final class JsonText {
  /** Python writes NaN and Infinity without quotes. */
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private JsonText() {}

  /** A parser whose positions count from {@code from}. */
  public static JsonParser parser(byte[] bytes, int from, int to) throws IOException {
    return FACTORY.createParser(bytes, from, to - from);
  }

  /** Where the parser's current value starts. */
  public static int start(JsonParser parser) {
    // This is the offset after the value's first byte. A JsonLocation would cost an object each.
    return (int) ((ParserBase) parser).getTokenCharacterOffset() - 1;
  }

  /**
   * Where the current value ends, in bytes that the parser reads from 0. It skips nested values.
   */
  public static int end(JsonParser parser, byte[] bytes, int start) throws IOException {
    JsonToken token = parser.currentToken();
    if (token.isStructStart()) {
      return start(parser.skipChildren()) + 1;
    }
    return token == JsonToken.VALUE_STRING
        ? endOfString(bytes, start, bytes.length)
        : start + parser.getTextLength();
  }

  /** The position after the string whose quote is at {@code start}, or else {@code limit}. */
  public static int endOfString(byte[] bytes, int start, int limit) {
    for (int at = start + 1; at < limit; at++) {
      if (bytes[at] == '"') {
        return at + 1;
      } else if (bytes[at] == '\\') {
        at++;
      }
    }
    return limit;
  }

  /** A well-formed value without the white space between its tokens. */
  public static byte[] compact(byte[] bytes, int from, int to) {
    byte[] out = new byte[to - from];
    int length = 0;
    for (int at = from, next; at < to; at = next) {
      next = bytes[at] == '"' ? endOfString(bytes, at, to) : at + 1;
      if (bytes[at] > ' ') {
        System.arraycopy(bytes, at, out, length, next - at);
        length += next - at;
      }
    }
    return length == out.length ? out : Arrays.copyOf(out, length);
  }

  /** What a well-formed string, given with its quotes, stands for. */
  public static String unquote(byte[] bytes, int from, int to) throws IOException {
    try (JsonParser parser = parser(bytes, from, to)) {
      return parser.nextTextValue();
    }
  }

  /** Jackson's reason for a failure, without its advice to programmers. */
  public static String reason(JsonProcessingException failure) {
    return failure
        .getOriginalMessage()
        .replaceFirst("(?s)( \\((start marker|for \\w+ starting|not recognized)|: enable `).*", "")
        .replaceFirst(", from `.*`", "")
        .replaceAll("\\p{Cc}", "?");
  }
}
