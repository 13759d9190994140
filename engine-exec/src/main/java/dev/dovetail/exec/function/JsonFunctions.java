package dev.dovetail.exec.function;

import static dev.dovetail.core.type.SqlType.BIGINT;
import static dev.dovetail.core.type.SqlType.VARCHAR;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.eval.CompiledExpr;
import dev.dovetail.exec.eval.RowKernel;
import dev.dovetail.exec.kernel.JsonText;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Opens text that holds JSON: {@code ->} gives a part as JSON, and {@code ->>} as plain text. */
final class JsonFunctions {
  private static final double COST = 300;
  private static final Pattern STEP =
      Pattern.compile("\\.\"([^\"]*)\"|\\.([^.\\[\"*]+)|\\[(?:#(?=-))?(-?\\d{1,18})]");

  private JsonFunctions() {}

  static void define(Library library) {
    for (SqlType selector : List.of(VARCHAR, BIGINT)) {
      define(library.function("json_extract"), selector, false);
      define(library.function("json_extract_string"), selector, true);
    }
  }

  private static void define(Definition definition, SqlType selector, boolean unquoted) {
    definition
        .takes(VARCHAR, selector)
        .mayFail()
        .cost(COST)
        .compiled(site ->
            CompiledExpr.strict(
                    VARCHAR,
                    null,
                    false,
                    site.arguments(),
                    context ->
                        new RowKernel(
                            context,
                            site.arguments(),
                            VARCHAR,
                            row ->
                                extract(
                                    row.text(0),
                                    selector.isText() ? steps(row.text(1)) : List.of(row.slot(1)),
                                    unquoted)))
                .nullable());
  }

  /** The keys (strings) and indexes (longs) of a path such as {@code $.a[0]}, or else one key. */
  private static List<Object> steps(String path) {
    if (!path.equals("$") && !path.startsWith("$.") && !path.startsWith("$[")) {
      return List.of(path);
    }
    List<Object> steps = new ArrayList<>();
    Matcher step = STEP.matcher(path);
    for (int at = 1; at < path.length(); at = step.end()) {
      if (!step.region(at, path.length()).lookingAt()) {
        throw new SqlException(
            ErrorCode.INVALID_ARGUMENT,
            "the JSON path is not valid at character %d; its steps are .key, .\"key\" and [index]"
                .formatted(at + 1));
      }
      steps.add(
          step.group(3) != null
              ? Long.valueOf(step.group(3))
              : Objects.requireNonNullElse(step.group(1), step.group(2)));
    }
    return steps;
  }

  private static @Nullable String extract(String json, List<Object> steps, boolean unquoted) {
    try {
      byte[] value = json.getBytes(StandardCharsets.UTF_8);
      // The path $ has no step, and one that matches nothing checks the text all the same.
      if (steps.isEmpty()) {
        child(value, Long.MAX_VALUE);
      }
      for (Object step : steps) {
        value = child(value, step);
        if (value == null) {
          return null;
        }
      }
      value = JsonText.compact(value, 0, value.length);
      if (unquoted && value[0] == '"') {
        return JsonText.unquote(value, 0, value.length);
      }
      return unquoted && value[0] == 'n' ? null : new String(value, StandardCharsets.UTF_8);
    } catch (JsonProcessingException e) {
      throw new SqlException(
          ErrorCode.INVALID_TEXT, "the text is not JSON: " + JsonText.reason(e), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The member or element that a step names, or null. Of equal keys, the last counts. */
  private static byte @Nullable [] child(byte[] value, Object step) throws IOException {
    IntArrayList bounds = new IntArrayList();
    try (JsonParser parser = JsonText.parser(value, 0, value.length)) {
      JsonToken first = parser.nextToken();
      boolean isArray = first == JsonToken.START_ARRAY;
      while (first != null && first.isStructStart() && !parser.nextValue().isStructEnd()) {
        if (isArray ? step instanceof Long : step.equals(parser.currentName())) {
          int start = JsonText.start(parser);
          bounds.add(start);
          bounds.add(JsonText.end(parser, value, start));
        } else {
          parser.skipChildren();
        }
      }
      if (first == null || parser.nextToken() != null) {
        throw new JsonParseException(parser, "it must hold exactly one value");
      }
    }
    int count = bounds.size() / 2;
    long index = step instanceof Long given ? given : -1;
    if (index < -count || index >= count) {
      return null;
    }
    int at = 2 * Math.floorMod(index, count);
    return Arrays.copyOfRange(value, bounds.getInt(at), bounds.getInt(at + 1));
  }
}
