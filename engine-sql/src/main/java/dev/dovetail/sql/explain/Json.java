package dev.dovetail.sql.explain;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes maps, lists, text, numbers, booleans and null as JSON. */
public final class Json {
  private Json() {}

  public static String of(@Nullable Object value) {
    StringBuilder json = new StringBuilder();
    append(json, value);
    return json.toString();
  }

  /** A map, in order, of alternating names and values. */
  public static Map<String, Object> object(Object... namesAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.put((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    return object;
  }

  private static void append(StringBuilder json, @Nullable Object value) {
    switch (value) {
      case null -> json.append("null");
      case BigDecimal decimal -> json.append(decimal.toPlainString());
      case Number number when Double.isFinite(number.doubleValue()) -> json.append(number);
      case Boolean truth -> json.append(truth);
      case Collection<?> items -> appendAll(json, '[', items, item -> append(json, item), ']');
      case Map<?, ?> fields ->
          appendAll(
              json,
              '{',
              fields.entrySet(),
              field -> {
                appendText(json, String.valueOf(field.getKey()));
                append(json.append(':'), field.getValue());
              },
              '}');
      default -> appendText(json, value.toString());
    }
  }

  private static <T> void appendAll(
      StringBuilder json, char open, Collection<T> items, Consumer<T> appendItem, char close) {
    json.append(open);
    String separator = "";
    for (T item : items) {
      json.append(separator);
      appendItem.accept(item);
      separator = ",";
    }
    json.append(close);
  }

  private static void appendText(StringBuilder json, String text) {
    json.append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '"', '\\' -> json.append('\\').append(c);
        case '\n' -> json.append("\\n");
        case '\t' -> json.append("\\t");
        default -> json.append(Character.isISOControl(c) ? "\\u%04x".formatted((int) c) : c);
      }
    }
    json.append('"');
  }
}
