package dev.dovetail.exec.format.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.exec.arrow.ValueChecks;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.text.TextSplit;
import dev.dovetail.exec.kernel.JsonText;
import dev.dovetail.exec.kernel.Utf8;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Walks through a block's records, and shows each of their values as a place in its bytes. */
final class JsonRecords implements Closeable {
  /** The key under which a record that is no object is shown. */
  private static final String WHOLE_RECORD = "json";

  /** Is shown the values of one record. */
  interface Visitor {
    /** The number by which a key's values are to be shown. It is asked once for each block. */
    int columnOf(String key);

    void value(int column, int start);
  }

  /** Records mostly have the same keys in the same order, and Jackson is quick to confirm one. */
  private static final class Key {
    final SerializedString name;
    final int column;
    Key expectedNext = this;

    Key(String name, int column) {
      this.name = new SerializedString(name);
      this.column = column;
    }
  }

  private final Path path;
  private final JsonBlocks.Place place;

  private final byte[] bytes;
  private final int limit;
  private final Visitor visitor;
  private final Map<String, Key> keys = new HashMap<>();
  private final Key startOfRecord = new Key("", -1);

  private JsonParser parser;

  /** The place from which the parser counts. */
  private int origin;

  /** The values of the first record, for as long as a template may be made of them. */
  private @Nullable List<RecordTemplate.Value> model;

  private int startOfModel = -1;
  private @Nullable RecordTemplate template;

  /** Where the next record starts if the template read the last one, and the parser is behind. */
  private int afterTemplate = RecordTemplate.NO_MATCH;

  /** With {@code useTemplate}, a value may be shown twice, and an error may name the wrong line. */
  JsonRecords(Path path, Visitor visitor, JsonBlocks.Block block, boolean useTemplate)
      throws IOException {
    this.path = path;
    this.visitor = visitor;
    this.place = block.place();
    this.bytes = block.bytes();
    this.limit = place.split().length() + 1;
    this.model = useTemplate ? new ArrayList<>() : null;
    // A part of an array is made an array of its own.
    if (place.inArray() && place.split().offset() > 0) {
      bytes[0] = '[';
    }
    bytes[limit - 1] = (byte) (place.inArray() && !place.isLast() ? ']' : ' ');
    this.parser = newParser();
  }

  /** A parser of the bytes from {@link #origin} on, which stands before their first record. */
  private JsonParser newParser() throws IOException {
    JsonParser fresh = JsonText.parser(bytes, origin, limit);
    if (place.inArray()) {
      fresh.nextToken();
    }
    return fresh;
  }

  /** Shows the next record, or returns false if there is none. */
  boolean next() throws IOException {
    boolean mayMatch = true;
    try {
      if (afterTemplate != RecordTemplate.NO_MATCH) {
        int start = afterTemplate;
        if (readByTemplate(start)) {
          return true;
        }
        restartParser(start);
        mayMatch = false;
      }
      JsonToken first = parser.nextToken();
      if (first == JsonToken.END_ARRAY && parser.nextToken() != null) {
        throw new JsonParseException(parser, "more follows the array that holds the records");
      }
      if (first == null || first == JsonToken.END_ARRAY) {
        return false;
      }
      if (model != null) {
        learn(model, first);
      }
      if (first == JsonToken.START_OBJECT) {
        if (mayMatch && readByTemplate(position())) {
          return true;
        }
        for (Key key = startOfRecord; (key = keyAfter(key)) != null; ) {
          show(key, parser.nextToken());
        }
      } else if (first != JsonToken.VALUE_NULL) {
        show(keyOf(WHOLE_RECORD), first);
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

  /** Is called at the start of the first record, and of the second. */
  private void learn(List<RecordTemplate.Value> values, JsonToken first) {
    if (first == JsonToken.START_OBJECT && startOfModel < 0) {
      startOfModel = position();
      return;
    }
    if (first == JsonToken.START_OBJECT) {
      template = new RecordTemplate(bytes, limit, startOfModel, values, position());
    }
    model = null;
  }

  private boolean readByTemplate(int start) {
    afterTemplate = template == null ? RecordTemplate.NO_MATCH : template.read(start, visitor);
    return afterTemplate != RecordTemplate.NO_MATCH;
  }

  /** In an array, the comma or space before the record opens an array of the rest. */
  private void restartParser(int startOfNext) throws IOException {
    parser.close();
    origin = startOfNext;
    if (place.inArray()) {
      bytes[--origin] = '[';
    }
    parser = newParser();
  }

  private int position() {
    return origin + JsonText.start(parser);
  }

  /** Moves to the record's next key, or returns null at its end. */
  private @Nullable Key keyAfter(Key last) throws IOException {
    Key expected = last.expectedNext;
    if (expected != startOfRecord && parser.nextFieldName(expected.name)) {
      return expected;
    }
    JsonToken token = expected == startOfRecord ? parser.nextToken() : parser.currentToken();
    if (token != JsonToken.FIELD_NAME) {
      return null;
    }
    last.expectedNext = keyOf(parser.currentName());
    return last.expectedNext;
  }

  private Key keyOf(String name) {
    return keys.computeIfAbsent(name, _ -> new Key(name, visitor.columnOf(name)));
  }

  private void show(Key key, JsonToken token) throws IOException {
    int start = position();
    if (token.isStructStart()) {
      parser.skipChildren();
      model = null;
    } else if (model != null) {
      model.add(new RecordTemplate.Value(key.column, start));
    }
    visitor.value(key.column, start);
  }

  /** Where a value ends. Most values are never asked for, so that is not found while parsing. */
  static int endOfValue(byte[] bytes, int start) {
    byte first = bytes[start];
    if (first == '"') {
      return JsonText.endOfString(bytes, start, bytes.length);
    }
    if (first == '{' || first == '[') {
      return endOfNested(bytes, start);
    }
    int at = start + 1;
    while (isPartOfScalar(bytes[at])) {
      at++;
    }
    return at;
  }

  private static int endOfNested(byte[] bytes, int start) {
    int at = start;
    int depth = 0;
    do {
      switch (bytes[at]) {
        case '"' -> at = JsonText.endOfString(bytes, at, bytes.length) - 1;
        case '{', '[' -> depth++;
        case '}', ']' -> depth--;
        default -> {}
      }
      at++;
    } while (depth > 0 && at < bytes.length);
    return at;
  }

  private static boolean isPartOfScalar(byte b) {
    return (b >= '-' && b <= '9')
        || (b > ' ' && b != ',' && b != '"' && (b | 0x20) != '{' && (b | 0x20) != '}');
  }

  static void checkUtf8(Path path, JsonBlocks.Block block) {
    byte[] bytes = block.bytes();
    TextSplit split = block.place().split();
    int invalid =
        Utf8.isAscii(bytes, 0, split.length())
            ? -1
            : ValueChecks.findInvalidUtf8(bytes, 0, split.length());
    if (invalid >= 0) {
      throw FileErrors.atLine(
          ErrorCode.BAD_FILE,
          path,
          split.firstLine() + JsonBlocks.lineBreaks(bytes, invalid),
          "this line is not valid UTF-8; repair it, or name the encoding, such as ENCODING 'windows-1252'");
    }
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }
}
