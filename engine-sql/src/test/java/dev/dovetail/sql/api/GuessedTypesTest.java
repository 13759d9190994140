package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** Types that are guessed from the start of a large file give what those of the whole file give. */
class GuessedTypesTest extends FileFixture {
  /** With the padding, enough for the 8 MB from which types are guessed. */
  private static final int ROWS = 4400;

  private static final String PADDING = "x".repeat(2000);

  private static String lines(IntFunction<String> line) {
    return IntStream.range(0, ROWS).mapToObj(line).collect(Collectors.joining());
  }

  /** A file whose column v is {@code usual} in all rows but one near the end. */
  private static String csv(String usual, String late) {
    return "id,v,pad\n" + lines(i -> i + "," + (i == 4000 ? late : usual) + "," + PADDING + "\n");
  }

  private static String json(String usual, String late, String between) {
    return lines(i ->
        "%s{\"id\":%d,\"v\":%s,\"pad\":\"%s\"}"
            .formatted(i == 0 ? "" : between, i, i == 4000 ? late : usual, PADDING));
  }

  /** Each write makes a file of which no first pass is remembered. */
  private String outcome(String name, String text, String sql) throws IOException {
    write(name, text);
    return error(sql.replace("FILE", "'@" + name + "'"));
  }

  private void assertAsWholeFile(String name, String text, String sql) throws IOException {
    String guessed = outcome(name, text, "SET fast_paths = true; " + sql);
    assertThat(guessed).as(sql).isEqualTo(outcome(name, text, "SET fast_paths = false; " + sql));
  }

  @Test
  void aLateValueIsNeverMisread() throws IOException {
    String distinct = "SELECT v, count(*) FROM FILE GROUP BY v ORDER BY 2";
    for (String pair :
        List.of(
            "7~8",
            "7~2.5",
            "7~007",
            "7~n/a",
            "7~99999999999999999999",
            "1.5~2.25",
            "1.5~1e3",
            "\"1,234\"~\"1,5\"",
            "2026-03-04~2026-03-04 13:05",
            "03/04/2026~25/11/2026",
            "true~1",
            "~5",
            "~ a ",
            "a~\"b\n" + "1,c,d\n".repeat(100_000) + "\"",
            "7~7,7")) {
      String[] values = pair.split("~");
      assertAsWholeFile("f.csv", csv(values[0], values[1]), distinct);
    }
    for (String pair :
        List.of(
            "7~8",
            "7~2.5",
            "7~\"x\"",
            "\"a\"~[1]",
            "null~5",
            "7~7,\"w\":1",
            "7~7,",
            "7~null",
            "7~99999999999999999999",
            "7~1e3",
            "7~-0.0",
            "2.5~-0.0",
            "2.5~-Infinity",
            "2.5~1234567890123456789",
            "2.5~true",
            "2.5~0.12345678901234567890123")) {
      String[] values = pair.split("~");
      String all = "SELECT * FROM FILE WHERE id IN (1, 4000)";
      assertAsWholeFile("f.json", json(values[0], values[1], "\n"), all);
      assertAsWholeFile("f.json", "[" + json(values[0], values[1], ",\n") + "]", all);
    }
    String nested = "[" + "{\"a\":1},".repeat(70_000) + "{}]";
    assertAsWholeFile("f.json", "[" + json("[]", nested, ",") + "]", "SELECT count(v) FROM FILE");
  }

  @Test
  void everyKindOfStatementSeesTheLateValue() throws IOException {
    String text = csv("7", "007");
    for (String sql :
        List.of(
            "SELECT typeof(v) FROM FILE LIMIT 1",
            "SELECT typeof(v), count(*) FROM FILE GROUP BY 1",
            "SELECT v FROM FILE WHERE id = 1",
            "SELECT id FROM FILE WHERE v = '007' LIMIT 1",
            "SELECT count(*) FROM FILE WHERE v LIKE '0%'",
            "SELECT a.v FROM FILE a JOIN FILE b ON a.id = b.id + 3999 WHERE b.id < 3 ORDER BY a.id",
            "DESCRIBE SELECT v FROM FILE",
            "PIVOT (SELECT v, id % 2 AS odd FROM FILE) ON odd USING min(v)",
            "CREATE OR REPLACE TABLE t AS SELECT v FROM FILE LIMIT 0; DESCRIBE t",
            "CREATE OR REPLACE TABLE t (n SERIAL, v TEXT); INSERT INTO t (v) SELECT v FROM FILE; SELECT max(n) FROM t",
            "CREATE OR REPLACE TABLE t (v TEXT); INSERT INTO t SELECT v FROM FILE; SELECT count(*), min(v) FROM t")) {
      assertAsWholeFile("f.csv", text, sql);
      assertThat(error(sql.replace("FILE", "'@f.csv'"))).startsWith("no error");
    }
    List<List<Object>> streamed =
        values("SET fast_paths = true; SELECT v, pad, pad || pad FROM '@f.csv'");
    assertThat(streamed).hasSize(ROWS);
    assertThat(streamed.getFirst().getFirst()).isEqualTo("7");
  }

  @Test
  void theEndOfTheFileAndOtherFilesAreChecked() throws IOException {
    String text = csv("1", "1");
    String sum = "SELECT count(*), sum(v) FROM FILE";
    assertThat(outcome("f.csv", text + ",4400,Total\n", sum)).contains("4401");
    assertThat(outcome("f.csv", text + "Total,4400,\n", sum)).contains("line 4402", "totals");
    assertThat(outcome("f.csv", "\uFEFF" + text.replace("\n", "\r\n").strip(), sum))
        .contains("[4400|4400]");
    write("g.csv", "v,id,pad\n1,1,a\n0.5,2,b\n");
    assertThat(rows("SELECT count(*), sum(v) FROM '@*.csv'")).containsExactly("4402|4401.5");
    assertThat(rows("SELECT count(*), max(id) FROM '@*.csv'")).containsExactly("4402|4399");
  }

  /** Blanks are values in a column of text, but NULL in one of numbers. */
  @Test
  void aLimitBelowAConditionDoesNotTakeBlanksForText() throws IOException {
    String sql = "SELECT id FROM (SELECT id, v AS w FROM FILE) WHERE w IS NOT NULL LIMIT 1";
    assertThat(outcome("f.csv", csv("\"\"", "5"), sql)).endsWith("[4000]");
  }

  @Test
  void aLateCharacterShowsTheEncoding() throws IOException {
    Files.writeString(folder.resolve("f.csv"), csv("a", "Zoë"), Charset.forName("windows-1252"));
    assertThat(rows("SELECT max(v), min(v) FROM '@f.csv'")).containsExactly("a|Zoë");
  }

  /** A query that reads the bad row fails. */
  @Test
  void aPlainLimitReadsOnlyTheFirstRows() throws IOException {
    write("f.csv", csv("7", "7,7"));
    write("f.json", json("7", "7,", "\n"));
    try (GZIPOutputStream out =
        new GZIPOutputStream(Files.newOutputStream(folder.resolve("f.csv.gz"))) {
          {
            def.setLevel(0);
          }
        }) {
      Files.copy(folder.resolve("f.csv"), out);
    }
    values("SET threads = 1");
    for (String file : List.of("'@f.csv'", "'@f.json'", "'@f.csv.gz'")) {
      assertThat(rows("SELECT id, v AS w FROM " + file + " LIMIT 2 OFFSET 1"))
          .containsExactly("1|7", "2|7");
      assertThat(error("SELECT count(*) FROM " + file)).containsPattern("line 400[12]");
    }
    assertThat(rows("SELECT id FROM '@f.csv' WHERE pad LIKE 'x%' LIMIT 1000")).hasSize(1000);
  }
}
