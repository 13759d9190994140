package dev.dovetail.sql.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class JsonFilesTest extends FileFixture {
  private static final String FIRST =
      "{\"id\":1,\"name\":\"Zo\\u00eb \\\"}\\\" €\",\"x\":1.5,\"day\":\"2026-03-04\",\"tags\":[1, {\"a b\": null}]}";
  private static final String SECOND =
      "{\"ok\":true,\"x\":-2,\"id\":2,\"name\":null,\"tags\":\"t\"}";

  @Test
  void everyLayoutGivesTheSameTable() throws IOException {
    String lines = FIRST + "\n" + SECOND + "\n";
    String array = " [" + FIRST + "," + SECOND + "]\n";
    for (String text :
        List.of(
            lines,
            lines.strip(),
            "\uFEFF" + lines.replace("\n", "\r\n\r\n"),
            FIRST + SECOND,
            array,
            array.replace(",", " ,\n  "))) {
      for (Charset encoding : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE)) {
        try (OutputStream out =
            new GZIPOutputStream(Files.newOutputStream(folder.resolve("f.json.gz")))) {
          out.write(text.getBytes(encoding));
        }
        assertThat(columns("SELECT * FROM '@f.json.gz'"))
            .isEqualTo("id BIGINT, name VARCHAR, x DOUBLE, day DATE, tags VARCHAR, ok BOOLEAN");
        assertThat(rows("SELECT * FROM read_json('@f.json.gz')"))
            .as(text)
            .containsExactly(
                "1|Zoë \"}\" €|1.5|2026-03-04|[1,{\"a b\":null}]|NULL",
                "2|NULL|-2.0|NULL|\"t\"|true");
      }
    }
  }

  @Test
  void lateKeysAndValuesShapeTheColumnsOfALargeFile() throws IOException {
    List<String> records = new ArrayList<>();
    for (int i = 0; i < 30_000; i++) {
      records.add(
          "{\"i\":%d,\"n\":%<d,\"s\":\"},{\\\\\",\"in\":[{},\n{\"k\":%<d}\n]}".formatted(i));
    }
    records.add("{\"late\":1,\"n\":\"none\"}");
    for (String text :
        List.of(String.join("\n", records), String.join(" ", records), records.toString())) {
      write("f.json", text);
      assertThat(
              rows(
                  "SELECT count(*), sum(i), max(n), min(s), sum((\"in\"->1->>'k')::INT), sum(late) FROM '@f.json'"))
          .containsExactly("30001|449985000|none|},{\\|449985000|1");
      write("f.json", text.replace("\"late\":1", "\"late\":"));
      assertThat(error("SELECT * FROM '@f.json'"))
          .startsWith("file 'f.json', line " + text.lines().count() + ": this is not valid JSON");
    }
  }

  @Test
  void typesKeepEveryDigit() throws IOException {
    write(
        "a.jsonl",
        "{\"w\":9223372036854775808,\"d\":0.1234567890123456789,\"f\":NaN,\"t\":\"2026-01-02T03:04:05+02:00\",\"l\":-9223372036854775808}");
    write("b.jsonl", "{\"w\":-1,\"d\":2,\"f\":\"-Infinity\",\"t\":\"2026-01-02\",\"W\":null}");
    assertThat(rows("SELECT * FROM '@*.jsonl'"))
        .containsExactly(
            "9223372036854775808|0.1234567890123456789|NaN|2026-01-02T01:04:05|-9223372036854775808|NULL",
            "-1|2.0000000000000000000|-Infinity|2026-01-02T00:00|NULL|NULL");
    write("c.json", "[1, null, 3]");
    assertThat(rows("SELECT json FROM '@c.json'")).containsExactly("1", "NULL", "3");
  }

  @Test
  void copyGoesByNameAndGivesBackWhatWasWritten() throws IOException {
    values(
        """
        CREATE TABLE t (d DECIMAL(38,10), f DOUBLE, s VARCHAR, i INTERVAL, b BOOLEAN);
        INSERT INTO t VALUES (1234567.0123456789, 'inf', '2026-01-01T00:00:00Z', '1 month', true), (NULL, 1e300, '', NULL, NULL);
        COPY t TO '@t.jsonl'; CREATE TABLE u AS SELECT b, i, s, f, d FROM t LIMIT 0; COPY u FROM '@t.jsonl'
        """);
    assertThat(rows("SELECT d, f, s, i, b FROM u")).isEqualTo(rows("SELECT * FROM t"));
    assertThat(error("COPY u (d, f) FROM '@t.jsonl'")).contains("has the key \"s\"");
    write("bad.jsonl", "{\"d\":\"x\"}");
    assertThat(error("COPY u FROM '@bad.jsonl'"))
        .contains("column \"d\": 'x' is not a valid DECIMAL");
  }

  @Test
  void badFilesAreRefusedWithTheirCause() throws IOException {
    for (String text :
        List.of(
            "[{\"a\":1}",
            "[{\"a\":1}] x",
            "[1][2]",
            "{\"a\":\"b",
            "{\"a\":1}]",
            "{'a':1}",
            "[".repeat(5000))) {
      write("f.json", text);
      assertThat(error("SELECT * FROM '@f.json'"))
          .as(text)
          .startsWith("file 'f.json', line 1: this is not valid JSON")
          .doesNotContain("`", "Source");
    }
    write("f.json", "");
    assertThat(error("SELECT * FROM '@f.json'")).contains("has no keys");
    Files.writeString(folder.resolve("f.json"), "{}\n{\"a\":\"é\"}", StandardCharsets.ISO_8859_1);
    assertThat(error("SELECT * FROM '@f.json'")).contains("line 2: this line is not valid UTF-8");
    assertThat(rows("SELECT * FROM read_json('@f.json', encoding = 'latin1')"))
        .containsExactly("NULL", "é");
  }
}
