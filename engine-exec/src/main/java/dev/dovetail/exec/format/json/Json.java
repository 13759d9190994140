package dev.dovetail.exec.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes maps, lists, text, numbers, booleans and null as JSON, for COPY TO, the command line and
 * EXPLAIN. NaN and the infinities, which JSON lacks, become text.
 */
public final class Json {
  /** A number that is written with exactly these characters. */
  record Digits(String text) {}

  /** A plan may be nested as deeply as its query. */
  private static final JsonFactory FOR_DISPLAY =
      new JsonFactoryBuilder()
          .characterEscapes(new ControlEscapes())
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
          .build();

  private Json() {}

  /** The value as text that is safe to show in a terminal. */
  public static String of(@Nullable Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = FOR_DISPLAY.createGenerator(text)) {
      write(json, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** Whether a character could move a terminal's cursor, or reorder what it shows. */
  public static boolean isControl(int c) {
    boolean overridesDirection = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return Character.isISOControl(c) || overridesDirection;
  }

  /** A map, in order, of alternating names and values. */
  public static Map<String, Object> object(Object... namesAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.put((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    return object;
  }

  static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    switch (value) {
      case null -> json.writeNull();
      case Digits(String text) -> json.writeNumber(text);
      case BigDecimal decimal -> json.writeNumber(decimal.toPlainString());
      case Number number when Double.isFinite(number.doubleValue()) ->
          json.writeNumber(number.toString());
      case Boolean truth -> json.writeBoolean(truth);
      case Collection<?> items -> {
        json.writeStartArray();
        for (Object item : items) {
          write(json, item);
        }
        json.writeEndArray();
      }
      case Map<?, ?> fields -> {
        json.writeStartObject();
        for (Map.Entry<?, ?> field : fields.entrySet()) {
          json.writeFieldName(String.valueOf(field.getKey()));
          write(json, field.getValue());
        }
        json.writeEndObject();
      }
      default -> json.writeString(value.toString());
    }
  }

  /** Spells out all control characters, also those that JSON allows but a terminal would obey. */
  private static final class ControlEscapes extends CharacterEscapes {
    private static final long serialVersionUID = 1;

    private final int[] codes = standardAsciiEscapesForJSON();

    ControlEscapes() {
      for (int c = 0; c < codes.length; c++) {
        if (Character.isISOControl(c) && c != '\n' && c != '\t') {
          codes[c] = ESCAPE_CUSTOM;
        }
      }
    }

    @Override
    public int[] getEscapeCodesForAscii() {
      return codes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int c) {
      return isControl(c) ? new SerializedString("\\u%04x".formatted(c)) : null;
    }
  }
}
