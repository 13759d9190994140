package dev.dovetail.exec.format.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.core.error.SqlException;
import dev.dovetail.exec.format.text.TextSplit;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Blocks of nearly alike records, some of them damaged, read with a template and without. */
class RecordTemplateTest {
  private static final List<String> USUAL =
      List.of(
          "7",
          "-12.50",
          "0",
          "\"\"",
          "\"Zoë\"",
          "\"a longer text, with {braces}\"",
          "true",
          "false",
          "null");
  private static final List<String> ODD =
      List.of(
          "1e3",
          "007",
          "-",
          "1.",
          ".5",
          "+1",
          "NaN",
          "tru",
          "nulll",
          "\"a\\\"b\"",
          "\"\\x\"",
          "\"a\tb\"",
          "\"open",
          "[1,{}]",
          "{\"k\":1}",
          " 7",
          "7,\"more\":1",
          "7,",
          "",
          "9".repeat(1001));

  /** Each record's values by key, or that it fails. */
  private static List<String> read(String text, boolean inArray, boolean useTemplate)
      throws IOException {
    byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
    byte[] bytes = Arrays.copyOf(utf8, utf8.length + 1);
    List<String> names = new ArrayList<>();
    Map<String, Integer> starts = new TreeMap<>();
    JsonRecords.Visitor visitor =
        new JsonRecords.Visitor() {
          @Override
          public int columnOf(String key) {
            names.add(key);
            return names.size() - 1;
          }

          @Override
          public void value(int column, int start) {
            starts.put(names.get(column), start);
          }
        };
    JsonBlocks.Place place =
        new JsonBlocks.Place(new TextSplit(0, utf8.length, 1, 0), inArray, true);
    List<String> seen = new ArrayList<>();
    try (JsonRecords records =
        new JsonRecords(
            Path.of("f.json"), visitor, new JsonBlocks.Block(place, bytes), useTemplate)) {
      for (; records.next(); starts.clear()) {
        seen.add(starts.toString());
      }
    } catch (SqlException e) {
      return List.of("fails");
    }
    return seen;
  }

  private static String pick(SplittableRandom random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static String block(SplittableRandom random, boolean inArray) {
    String form =
        pick(
            random,
            List.of("{\"a\":%s,\"b\":%s}", "{ \"a\": %s,\n \"a\\\"\": %s }", "{\"a\":%s}", "{}"));
    StringJoiner text =
        inArray
            ? new StringJoiner(pick(random, List.of(",", ",\n")), "[", "]")
            : new StringJoiner(pick(random, List.of("\n", "\r\n", "")));
    for (int row = random.nextInt(12); row >= 0; row--) {
      String a = pick(random, random.nextInt(16) == 0 ? ODD : USUAL);
      String b = pick(random, random.nextInt(16) == 0 ? ODD : USUAL);
      text.add(
          random.nextInt(16) == 0
              ? pick(random, List.of("null", "5", "{\"b\":1}", ""))
              : form.formatted(a, b));
    }
    StringBuilder whole = new StringBuilder(text.toString());
    if (whole.length() > 1 && random.nextInt(4) == 0) {
      int at = random.nextInt(1, whole.length());
      whole.replace(
          at,
          random.nextBoolean() ? at + 1 : whole.length(),
          pick(random, List.of("", ",", "}", "]", "\"", "0")));
    }
    return whole.toString();
  }

  @Test
  void aTemplateFindsWhatJacksonFinds() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    int valid = 0;
    for (int trial = 0; trial < 10_000; trial++) {
      boolean inArray = trial % 2 == 0;
      String text = block(random, inArray);
      List<String> expected = read(text, inArray, false);
      assertThat(read(text, inArray, true)).as(text).isEqualTo(expected);
      valid += expected.size() > 3 ? 1 : 0;
    }
    assertThat(valid).isBetween(2000, 8000);
  }

  @Test
  void aRecordLikeTheModelNeedsNoParser() {
    byte[] bytes =
        "{\"a\":1}\n{\"a\":-2.5}\n{\"a\":1e3}\n{\"a\":1} ".getBytes(StandardCharsets.UTF_8);
    RecordTemplate template =
        new RecordTemplate(bytes, bytes.length, 0, List.of(new RecordTemplate.Value(0, 5)), 8);
    List<Integer> shown = new ArrayList<>();
    JsonRecords.Visitor visitor =
        new JsonRecords.Visitor() {
          @Override
          public int columnOf(String key) {
            return 0;
          }

          @Override
          public void value(int column, int start) {
            shown.add(start);
          }
        };
    assertThat(template.read(8, visitor)).isEqualTo(19);
    assertThat(shown).containsExactly(13);
    assertThat(template.read(19, visitor)).isEqualTo(RecordTemplate.NO_MATCH);
  }
}
