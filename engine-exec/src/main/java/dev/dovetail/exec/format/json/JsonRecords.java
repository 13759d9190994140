package dev.dovetail.exec.format.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.kernel.JsonText;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;

/** Walks through a block's records, and shows each of their values as a range of its bytes. */
final class JsonRecords implements Closeable {
  /** The key under which a record that is no object is shown. */
  private static final String WHOLE_RECORD = "json";

  /** Is shown the values of one record. */
  interface Visitor {
    void value(String key, JsonToken token, int from, int to) throws IOException;
  }

  private final Path path;
  private final JsonBlocks.Place place;
  private final byte[] bytes;
  private final JsonParser parser;

  JsonRecords(Path path, JsonBlocks.Block block) throws IOException {
    this.path = path;
    this.place = block.place();
    this.bytes = block.bytes();
    int length = place.split().length();
    // A part of an array is made an array of its own.
    if (place.inArray() && place.split().offset() > 0) {
      bytes[0] = '[';
    }
    if (place.inArray() && !place.isLast()) {
      bytes[length++] = ']';
    }
    this.parser = JsonText.parser(bytes, 0, length);
    if (place.inArray()) {
      parser.nextToken();
    }
  }

  /** Shows the next record, or returns false if there is none. */
  boolean next(Visitor visitor) throws IOException {
    try {
      JsonToken first = parser.nextToken();
      if (first == JsonToken.END_ARRAY && parser.nextToken() != null) {
        throw new JsonParseException(parser, "more follows the array that holds the records");
      }
      if (first == null || first == JsonToken.END_ARRAY) {
        return false;
      }
      if (first == JsonToken.START_OBJECT) {
        for (String key; (key = parser.nextFieldName()) != null; ) {
          show(key, parser.nextToken(), visitor);
        }
      } else if (first != JsonToken.VALUE_NULL) {
        show(WHOLE_RECORD, first, visitor);
      }
      return true;
    } catch (JsonProcessingException e) {
      throw FileErrors.atLine(
          ErrorCode.BAD_FILE,
          path,
          place.split().firstLine() + parser.currentLocation().getLineNr() - 1,
          "this is not valid JSON: " + JsonText.reason(e));
    }
  }

  private void show(String key, JsonToken token, Visitor visitor) throws IOException {
    int start = JsonText.start(parser);
    visitor.value(key, token, start, JsonText.end(parser, bytes, start));
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }
}
